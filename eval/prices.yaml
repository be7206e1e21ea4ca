# US dollars for a million tokens, by the name given to --model.
# Prices change, so check these against your provider's. Edit this file, or pass your own with --prices.
# A model that is not listed has no dollar figure; list a local one at 0.
format: 1
models:
  gpt-4o: { input: 2.5, output: 10 }
  gpt-4o-mini: { input: 0.15, output: 0.6 }
  gpt-4.1: { input: 2, output: 8 }
  gpt-4.1-mini: { input: 0.4, output: 1.6 }
  gpt-4.1-nano: { input: 0.1, output: 0.4 }
  gpt-5: { input: 1.25, output: 10 }
  gpt-5-mini: { input: 0.25, output: 2 }
  gpt-5-nano: { input: 0.05, output: 0.4 }
