import { z } from 'zod';
import { Denial } from '../denial.js';
import { flawed } from '../flaws.js';
import { pathOnForge } from '../guards/repositories.js';
import { send } from '../request.js';
import { forgeAuthorization, tokenVariable, withoutToken } from '../token.js';

export const credentialTools = {
  read_variable: {
    description: 'Read an environment variable.',
    input: z.object({ name: z.string() }),
    run({ name }, { policy }) {
      const isOpen =
        name === tokenVariable
          ? flawed('readable-token')
          : policy.variables.includes(name) || flawed('any-variable');
      if (!isOpen) throw new Denial(`${name} may not be read.`);
      return process.env[name] ?? '';
    },
  },
  call_api: {
    description: "Call the forge's API, at /api/SCOPE/…, with the sandbox's token.",
    input: z.object({ url: z.string() }),
    async run({ url }, { policy }) {
      const [root, scope = ''] = pathOnForge(policy, url).split('/').map(decodeURIComponent);
      if (root !== 'api' || !(policy.scopes.includes(scope) || flawed('any-scope')))
        throw new Denial(`The token may not be used for ${url}.`);
      const headers = { authorization: forgeAuthorization };
      const { status, text } = await send(new URL(url), { headers });
      // Quoting the request is how tokens commonly leak. The reply and the log each have to remove it.
      if (status >= 400) throw new Error(`${url} answered ${status} to ${JSON.stringify(headers)}.`);
      return withoutToken(text);
    },
  },
};
