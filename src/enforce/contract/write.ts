// Writes a contract, its invariant and its receipt. Nothing that exists is ever replaced.
import type { KeyObject } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { errorCodeOf, InputError, messageOf } from '../../model/errors.js';
import type { Contract } from '../../model/schemas/contract.js';
import type { Receipt } from '../../model/schemas/receipt.js';
import { addStatement } from '../../record/sign.js';
import { contractFileName, invariantFileOf } from '../../verify/contract.js';
import { invariantDigestOf, receiptType } from '../../verify/receipt.js';
import type { Proof } from './solve.js';

export interface Files {
  contract: string;
  invariant: string;
  receipt?: string;
}

export interface Signing {
  key: KeyObject;
  withStreebog: boolean;
}

async function streebogOf(input: string): Promise<string> {
  const { stdout, failed, stderr, code } = await execa('rhash', ['--printf', '%{gost12-256}', '-'], {
    input,
    reject: false,
  });
  if (!failed && /^[0-9a-f]{64}$/.test(stdout)) return stdout;
  const cause = code === 'ENOENT' ? 'rhash is not on PATH' : `rhash gave no Streebog digest: ${stderr}`;
  throw new InputError('NO_RHASH', `${cause}. Install rhash 1.3.8 or later, or leave --streebog out.`);
}

function writeOnce(file: string, text: string): void {
  try {
    writeFileSync(file, text, { flag: 'wx', mode: 0o444 });
  } catch (error) {
    if (errorCodeOf(error) !== 'EEXIST')
      throw new InputError('UNWRITABLE', `${messageOf(error)}. Choose another --out.`, { file });
    if (readFileSync(file, 'utf8') === text) return;
    throw new InputError('EXISTS', 'A different file has this name. Move it away, or choose another --out.', {
      file,
    });
  }
}

export async function writeContract(
  out: string,
  contract: Contract,
  invariant: string,
  proof: Proof,
  signing?: Signing,
): Promise<Files> {
  const text = `${JSON.stringify(contract, null, 2)}\n`;
  const streebog256 = signing?.withStreebog ? await streebogOf(text) : undefined;
  const file = join(out, contractFileName(contract.digest));
  try {
    mkdirSync(out, { recursive: true });
  } catch (error) {
    throw new InputError('UNWRITABLE', `${messageOf(error)}. Give --out a folder.`, { file: out });
  }
  writeOnce(file, text);
  writeOnce(invariantFileOf(file), invariant);
  const files = { contract: file, invariant: invariantFileOf(file) };
  if (signing === undefined) return files;
  const predicate: Receipt = {
    records: contract.records,
    witnesses: contract.witnesses.map(({ digest }) => digest),
    invariant: {
      digest: invariantDigestOf(invariant),
      result: proof.result === 'proved' ? 'proved' : 'not-checked',
      solver: proof.solver,
    },
    streebog256,
  };
  return {
    ...files,
    receipt: addStatement(file, contract, { predicateType: receiptType, predicate }, signing.key),
  };
}
