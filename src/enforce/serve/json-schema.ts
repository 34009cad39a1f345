import { Ajv, type ErrorObject } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

/** Says what is wrong with a value, or nothing. It fills in the schema's defaults. */
export type SchemaCheck = (value: unknown) => string | undefined;

const options = {
  strict: false,
  useDefaults: true,
  ownProperties: true,
  addUsedSchema: false,
  logger: false,
} as const;
const compilers = new Map<typeof Ajv | typeof Ajv2020, Ajv>();

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail: unknown = params.additionalProperty ?? params.allowedValues;
  const subject = instancePath === '' ? 'The value' : `"${instancePath.slice(1)}"`;
  return `${subject} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}.`;
}

/** MCP's default dialect is 2020-12, and many generators still write draft 7. Throws on a bad schema. */
export function compileSchema(schema: Record<string, unknown>): SchemaCheck {
  const Dialect = String(schema.$schema).includes('draft-07') ? Ajv : Ajv2020;
  const compiler = compilers.get(Dialect) ?? addFormats.default(new Dialect(options));
  compilers.set(Dialect, compiler);
  // ajv's own `$async` would turn each verdict into a promise, which counts as true.
  const check = compiler.compile({ ...schema, $async: false });
  return (value) => (check(value) ? undefined : check.errors?.map(describe).join(' '));
}
