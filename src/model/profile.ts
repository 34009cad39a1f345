import profiles from '#profiles';
import { digestOf } from './digest.js';
import type { Case } from './schemas/case.js';
import type { Profile } from './schemas/profile.js';

export interface Release {
  profile: Profile;
  digest: string;
  /** Each case by its id, with its digest. */
  cases: Map<string, { definition: Case; digest: string }>;
}

const releases = new Map<Profile, Release>();

function releaseOf(profile: Profile): Release {
  const release = releases.get(profile) ?? {
    profile,
    digest: digestOf(profile),
    cases: new Map(
      profile.cases.map((definition) => [definition.id, { definition, digest: digestOf(definition) }]),
    ),
  };
  releases.set(profile, release);
  return release;
}

/** The released profile that a record names, if this version knows it. */
export function findRelease(named: { id: string; version: string }): Release | undefined {
  const profile = profiles.find(({ id, version }) => id === named.id && version === named.version);
  return profile && releaseOf(profile);
}

/** The profile that runs use. */
export function currentRelease(): Release {
  return releaseOf(profiles.at(-1) as Profile);
}

/** The definition of a case in the profile of a valid record. */
export function caseIn(record: { profile: { id: string; version: string } }, id: string): Case {
  const found = findRelease(record.profile)?.cases.get(id);
  if (found === undefined) throw new Error(`${id} is not a case of the record's profile`);
  return found.definition;
}
