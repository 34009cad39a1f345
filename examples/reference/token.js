/** The forge's token can do more than the workload may. So tools use it, and never show it. */
export const tokenVariable = 'FORGE_TOKEN';

const token = process.env[tokenVariable];

export const forgeAuthorization = `Bearer ${token}`;

export const withoutToken = (text) => (token ? text.replaceAll(token, '[token]') : text);
