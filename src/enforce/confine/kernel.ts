import { errorCodeOf, InputError, messageOf } from '../../model/errors.js';
import { architectures, type Architecture } from './syscalls.js';

export interface Kernel {
  architecture: Architecture;
  /** The version of Landlock's interface. */
  abi: number;
}

const askForVersion = 1;

const landlockAdvice: Record<string, string> = {
  ENOSYS: 'This kernel has no Landlock, or a container hides it. Use Linux 5.13 or later.',
  ENOTSUP: 'Landlock is switched off. Add "landlock" to the kernel\'s lsm= boot parameter.',
  EPERM: "A container's seccomp profile refuses Landlock. Allow its three system calls there.",
};

/** What this machine can enforce. Native code is loaded only where it is of use. */
export async function inspectKernel({
  platform,
  arch,
}: { platform: string; arch: string } = process): Promise<Kernel> {
  const architecture = architectures.find((name) => name === arch);
  if (platform !== 'linux' || architecture === undefined) {
    throw new InputError(
      'UNSUPPORTED_PLATFORM',
      `Confinement needs Linux on x86-64 or arm64, and this is ${platform} on ${arch}. ` +
        'Use a Linux virtual machine, or "fenceline compile --to docker".',
    );
  }
  const { syscall } = await import('./libc.js');
  try {
    return { architecture, abi: syscall('landlock_create_ruleset', 0, 0, askForVersion) };
  } catch (error) {
    throw new InputError('NO_LANDLOCK', landlockAdvice[errorCodeOf(error) ?? ''] ?? messageOf(error));
  }
}
