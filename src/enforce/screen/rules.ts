/** Every reason for a refusal. The names are stable: they stand in JSON, SARIF and audit logs. */
export const rules = {
  NATIVE_CODE: 'Loads native code',
  FOREIGN_PROCESS: 'Reaches into another process',
  RUNTIME_SOCKET: "Uses a container runtime's socket",
  METADATA_ADDRESS: 'Uses an instance metadata address',
  UNDECLARED_SOCKET: 'Uses a host or socket that is not declared',
  UNDECLARED_PROGRAM: 'Starts a program that is not declared',
  UNDECLARED_PATH: 'Uses a path that is not declared',
  UNDECLARED_VARIABLE: 'Reads an environment variable that is not declared',
  UNDECLARED_IMPORT: 'Imports a module outside the allowlist',
  BUILT_CODE: 'Evaluates a string that is built as the code runs',
  REFLECTIVE_IMPORT: 'Imports a module, or picks a function from one, by reflection',
  INTERPRETER_WALK: "Walks through the interpreter's own objects",
  SYNTAX: 'Does not parse',
  TOO_LARGE: 'Is too large to screen',
  TOO_DEEP: 'Is nested too deeply to screen',
} as const;

export type Rule = keyof typeof rules;

export const limits = {
  bytes: 1024 * 1024,
  brackets: 100,
  treeLevels: 400,
  /** Code inside strings inside code, as with `sh -c`. */
  embeddings: 4,
} as const;
