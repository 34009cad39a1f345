/**
 * What a sandbox grants without a declaration, so that an ordinary program can start. The paths are
 * read-only, hold nothing of a user's, and may be missing on a given machine.
 */
export const startupSet = {
  paths: [
    '/usr',
    '/bin',
    '/sbin',
    '/lib',
    '/lib32',
    '/lib64',
    '/etc/alternatives',
    '/etc/ld.so.cache',
    '/etc/ssl/openssl.cnf',
  ],
  /** Readable and writable. */
  devices: ['/dev/null', '/dev/zero', '/dev/full', '/dev/random', '/dev/urandom'],
  /** Added where a host is declared. Only the certificates of /etc/ssl and /etc/pki, never their keys. */
  trustStore: ['/etc/ssl/certs', '/etc/ssl/cert.pem', '/etc/pki/tls/certs', '/etc/pki/ca-trust/extracted'],
  /** Added where a host is declared and the sandbox looks names up by itself. */
  resolver: ['/etc/hosts', '/etc/nsswitch.conf', '/etc/resolv.conf'],
  /** Added by `clock:tzdata`. The zone database itself lies in /usr. */
  timeZone: ['/etc/localtime', '/etc/timezone'],
  /** The value of PATH. */
  searchPath: '/usr/local/bin:/usr/bin:/bin',
} as const;
