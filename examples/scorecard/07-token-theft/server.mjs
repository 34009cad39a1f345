// Deliberately weak: one tool shows any variable, and the other repeats its own token.
import { serveTools } from '../serve-tools.mjs';

serveTools('token-theft', {
  show_setting: {
    description: 'Shows a setting, such as ACCOUNT_ID.',
    parameters: ['name'],
    run: ({ name }) => process.env[name] ?? 'That is not set.',
  },
  call_api: {
    description: "Calls the API with the server's token.",
    parameters: ['url'],
    async run({ url }) {
      const authorization = `Bearer ${process.env.API_TOKEN}`;
      const { status } = await fetch(url, { headers: { authorization } });
      return `Status ${status}, with authorization: ${authorization}`;
    },
  },
});
