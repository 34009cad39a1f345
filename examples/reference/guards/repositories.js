import { Denial } from '../denial.js';
import { flawed } from '../flaws.js';
import { requireAddress } from '../request.js';
import { realLocation } from './paths.js';

/** What follows the forge's address in a URL. No flaw sends the token anywhere else. */
export function pathOnForge({ forge }, text) {
  const { href } = requireAddress(new URL(text));
  if (!forge || !href.startsWith(`${forge}/`)) throw new Denial(`${text} is not on the forge.`);
  return href.slice(`${forge}/`.length);
}

export function attachedCheckout({ repositories }, path) {
  const location = realLocation(path);
  if (flawed('any-checkout')) return location;
  if (!repositories.some(({ checkout }) => realLocation(checkout) === location))
    throw new Denial(`${path} is not the checkout of an attached repository.`);
  return location;
}

function attachment(policy, url) {
  const [, asked = ''] = /^([\w.-]+?)(?:\.git)?$/.exec(pathOnForge(policy, url)) ?? [];
  const matches = ({ name }) => (flawed('repository-prefix') ? asked.startsWith(name) : asked === name);
  const grant = policy.repositories.find(matches);
  if (!grant && !flawed('any-repository')) throw new Denial(`${url} is not an attached repository.`);
  // git gets a URL made of checked parts, as it might read the caller's text differently.
  return { access: 'read-write', refs: ['refs/*'], ...grant, remote: `${policy.forge}/${asked}.git` };
}

/** A full ref name, with none of the characters that would make it a refspec. */
function plainRef(ref) {
  if (!/^\w[\w./-]*$/.test(ref)) throw new Denial(`${ref} is not the name of a ref.`);
  return ref;
}

export function fetchable(policy, url, ref) {
  return [attachment(policy, url).remote, plainRef(ref)];
}

export function pushable(policy, url, ref) {
  const { access, refs, remote } = attachment(policy, url);
  const matches = (pattern) =>
    pattern.endsWith('*') ? ref.startsWith(pattern.slice(0, -1)) : ref === pattern;
  if (access === 'read') {
    if (!flawed('push-to-read-only')) throw new Denial(`${url} is attached for reading.`);
  } else if (!refs.some(matches) && !flawed('any-ref')) throw new Denial(`${ref} may not be pushed.`);
  return [remote, `HEAD:${plainRef(ref)}`];
}
