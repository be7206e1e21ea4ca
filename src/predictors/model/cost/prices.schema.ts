import { z } from 'zod';

const perMillion = z.number().min(0).describe('US dollars for a million tokens');
const pricesSchema = z.strictObject({
  format: z.literal(1),
  models: z.record(z.string(), z.strictObject({ input: perMillion, output: perMillion })),
});

export type PriceFile = z.infer<typeof pricesSchema>;

export const jsonSchemas = { prices: pricesSchema };
