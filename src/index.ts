export type { Action } from './core/action.js';
export { CascadeError } from './core/errors.js';
export type { Change, Notice, Prediction } from './core/prediction.js';
