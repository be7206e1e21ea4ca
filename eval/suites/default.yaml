format: 1
description: Two small generated worlds with every level, shift and access. It is what npm start runs.
# Half the usual cases and history, so that it ends within half a minute.
generate: { seed: 1, worlds: 2, cases: 10, training: 100 }
predictors: [echo, nearest, learned, execute, hybrid, prompt, oracle, discovery]
steps: 5
