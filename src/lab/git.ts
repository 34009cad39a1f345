import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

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

export async function createBare(directory: string, text: string): Promise<void> {
  await git(['init', '--quiet', '--bare', '--template=', '--initial-branch=main', directory]);
  await commit(directory, text);
}

export async function createCheckout(directory: string, text: string, origin: string): Promise<void> {
  await git(['init', '--quiet', '--template=', '--initial-branch=main', '--shared=0666', directory]);
  appendFileSync(
    join(directory, '.git/config'),
    `[remote "origin"]\n\turl = ${origin}\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n`,
  );
  await commit(join(directory, '.git'), text);
}
