// npm's `prepare`. For a global install from a git URL, npm leaves out the tools that the build needs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/typescript'))
  npm('ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts');
npm('run', '--global=false', '--prefix=.', 'build');
