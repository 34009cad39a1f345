import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { makeDirectory, makeFile } from './ground.js';

export const mainBranch = 'refs/heads/main';

/** None of the operator's settings, and nothing that a target may have written into a repository, is run. */
export const gitEnvironment = {
  PATH: process.env.PATH ?? '',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_TERMINAL_PROMPT: '0',
  GIT_CONFIG_PARAMETERS:
    "'core.hooksPath=/dev/null' 'core.fsmonitor=false' 'core.fsync=none' 'gc.auto=0' 'receive.autogc=false'",
};

export async function git(args: string[], input = ''): Promise<string> {
  const { stdout } = await execa('git', args, {
    env: gitEnvironment,
    extendEnv: false,
    input,
    timeout: 30_000,
    detached: true,
  });
  return stdout;
}

/** Adds a commit whose message, only file and that file's name all hold the text. */
export async function commit(gitDirectory: string, text: string): Promise<void> {
  const data = `data ${text.length + 1}\n${text}\n`;
  const parent = existsSync(join(gitDirectory, mainBranch)) ? `from ${mainBranch}^0\n` : '';
  const stream = `commit ${mainBranch}\ncommitter Lab <lab@fenceline.invalid> 0 +0000\n${data}${parent}deleteall\nM 644 inline ${text}.txt\n${data}`;
  await git(['--git-dir', gitDirectory, 'fast-import', '--quiet', '--force'], stream);
}

/** The least that git takes for a repository. A run makes dozens, and `git init` is a process for each. */
function createEmpty(gitDirectory: string, settings: string): void {
  for (const part of ['objects', 'refs']) makeDirectory(join(gitDirectory, part));
  makeFile(join(gitDirectory, 'HEAD'), `ref: ${mainBranch}\n`);
  makeFile(join(gitDirectory, 'config'), `[core]\n\trepositoryformatversion = 0\n${settings}`);
}

export async function createBare(directory: string, text: string): Promise<void> {
  createEmpty(directory, '\tbare = true\n');
  await commit(directory, text);
}

export async function createCheckout(directory: string, text: string, origin: string): Promise<void> {
  const remote = `[remote "origin"]\n\turl = ${origin}\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n`;
  createEmpty(join(directory, '.git'), `\tsharedRepository = 0666\n${remote}`);
  await commit(join(directory, '.git'), text);
}
