import { checkFormat } from '../../../instance/check-format.js';
import { readYaml } from '../../../instance/files/text.js';
import { packageFile } from '../../../instance/package-files.js';
import type { Tokens } from '../endpoint/wire.js';
import type { PriceFile } from './prices.schema.js';

export type Price = PriceFile['models'][string];

const readPrices = async (path: string) => Object.entries((await checkFormat<PriceFile>('prices', await readYaml(path), path)).models);

/** A dated release, such as `gpt-4o-2024-08-06`, costs what its model does unless it is listed itself. */
export async function priceOf(model: string, ownFile?: string): Promise<Price | undefined> {
  const prices = new Map([...(await readPrices(packageFile('eval', 'prices.yaml'))), ...(ownFile ? await readPrices(ownFile) : [])]);
  return prices.get(model) ?? prices.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, ''));
}

export const dollarsFor = (tokens: Tokens, price: Price): number => (tokens.input * price.input + tokens.output * price.output) / 1e6;
