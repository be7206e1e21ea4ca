format: 1
description: A few generated worlds with every level, shift and access. It is what npm start runs.
generate: { seed: 1, worlds: 3, cases: 10 }
predictors: [echo, nearest, learned, execute, hybrid, prompt, oracle, discovery]
steps: 5
