// Modules that scripts/build.js writes to dist/generated, so that no command compiles a schema at start-up.

/** `#schemas/NAME` is schemas/NAME.schema.json, compiled by ajv. */
declare module '#schemas/*' {
  const check: import('ajv').ValidateFunction;
  export default check;
}

/** Every file of profile/, oldest first. */
declare module '#profiles' {
  const profiles: import('./model/schemas/profile.js').Profile[];
  export default profiles;
}
