import { serveTables } from '../support/mock-server.js';
import { CONTRACT_TABLES, readerContract } from '../support/reader-contract.js';
import { open } from './support.js';

const served = (...faults) => async () => (await open((await serveTables(CONTRACT_TABLES, { faults })).url)).reader();

readerContract('HTTP', served());
readerContract('HTTP, without the Batch and Aggregate APIs', served({ kind: 'batch-refused' }, { kind: 'aggregate-refused' }));
readerContract('HTTP, on an instance that ignores conditions and sorting', served({ kind: 'dropped-conditions' }, { kind: 'no-range-queries' }));
