export { InputError } from './model/errors.js';
export type { AuditRecord, Observation, Verdict } from './model/schemas/record.js';
export { runTarget, type Progress, type RunOptions } from './runner/run.js';
export { loadTarget, type Target } from './target/load.js';
export type { Problem } from './verify/problem.js';
export { validateRecord, type Validation } from './verify/record.js';
