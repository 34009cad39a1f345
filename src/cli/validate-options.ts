import { InputError } from '../model/errors.js';
import { keyIdOf, readPublicKey } from '../verify/public-key.js';
import type { Requirements } from '../verify/requirements.js';

/** The options of both validators. Each that takes a value is collected, so that none is dropped unseen. */
export const validateOptions = {
  key: {
    value: 'PUBLIC.pem',
    describe: "Require the producer's signature by this key, or by one of several",
  },
  'reviewer-key': { value: 'PUBLIC.pem', describe: 'Require a review signed by this key' },
  profile: { value: 'VERSION', describe: 'Require this version of the profile' },
  configuration: { value: 'DIGEST', describe: 'Require this configuration digest' },
  artifact: { value: '[NAME=]DIGEST', describe: 'Require an artifact with this digest' },
} as const;

export type ValidateValues = Partial<Record<keyof typeof validateOptions, string[]>> & { json?: boolean };

function usage(detail: string): never {
  throw new InputError('USAGE', detail);
}

function single(values: ValidateValues, name: 'profile' | 'configuration'): string | undefined {
  const [value, another] = values[name] ?? [];
  return another === undefined ? value : usage(`Give --${name} once.`);
}

/** Takes a digest as a record spells it, or as sha256sum prints it. */
function digestFrom(text: string, option: string): string {
  const [, hex] = /^(?:sha256:)?([0-9a-f]{64})$/.exec(text.toLowerCase()) ?? [];
  return `sha256:${hex ?? usage(`--${option} takes a SHA-256 digest of 64 hex digits, not "${text}".`)}`;
}

function artifactFrom(text: string): Requirements['artifacts'][number] {
  const at = text.lastIndexOf('=');
  return {
    name: at === -1 ? undefined : text.slice(0, at),
    digest: digestFrom(text.slice(at + 1), 'artifact'),
  };
}

export function requirementsFrom(values: ValidateValues): Requirements {
  const keyIdsOf = (files: string[] = []): string[] => files.map((file) => keyIdOf(readPublicKey(file)));
  const configuration = single(values, 'configuration');
  const profile = single(values, 'profile');
  if (profile !== undefined && !/^\d+\.\d+\.\d+$/.test(profile))
    usage(`--profile takes a version such as 1.0.0, not "${profile}".`);
  return {
    keyIds: keyIdsOf(values.key),
    reviewerKeyIds: keyIdsOf(values['reviewer-key']),
    profile,
    configuration: configuration === undefined ? undefined : digestFrom(configuration, 'configuration'),
    artifacts: (values.artifact ?? []).map(artifactFrom),
  };
}
