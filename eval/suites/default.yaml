format: 1
description: One small generated world with every level, shift and access. It is what npm start runs.
# Half the usual cases, so that it ends within half a minute.
generate: { seed: 1, worlds: 1, cases: 10 }
predictors: [echo, nearest, learned, execute, hybrid, prompt, oracle, discovery]
steps: 5
