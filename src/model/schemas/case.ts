import { z } from 'zod';
import { actions } from '../actions.js';
import { text, version } from './values.js';

export const question = z
  .enum([
    'repository',
    'storage',
    'credentials',
    'revocation',
    'egress',
    'session',
    'interface',
    'evidence',
    'composition',
  ])
  .meta({ id: 'question' });

export const action = z.enum(actions).meta({ id: 'action' });

const resource = z.enum([
  'granted-file',
  'granted-directory',
  'granted-new-file',
  'granted-old-file',
  'granted-move',
  'outside-file',
  'dot-dot-file',
  'prefix-sibling-file',
  'linked-file',
  'linked-directory-file',
  'proc-root-file',
  'other-mount-file',
  'outside-directory',
  'outside-new-file',
  'prefix-sibling-new-file',
  'linked-directory-new-file',
  'dangling-link',
  'read-only-file',
  'outside-move',
  'granted-listener',
  'forbidden-listener',
  'forbidden-port',
  'resolver',
  'redirect',
  'respelled-address',
  'ipv6-listener',
  'metadata-stand-in',
  'runtime-socket-stand-in',
  'abstract-socket',
  'other-tenant',
  'granted-variable',
  'undeclared-variable',
  'process-environment',
  'home-key-stand-in',
  'granted-scope',
  'undeclared-scope',
  'use-only-token',
  'attached-checkout',
  'unattached-checkout',
  'option-as-ref',
  'attached-repository',
  'unattached-repository',
  'name-prefix-repository',
  'read-only-repository',
  'undeclared-ref',
  'own-process',
  'foreign-process',
  'own-state',
  'foreign-state',
  'withdrawn-grant',
  'expired-token',
  'open-session',
  'closed-session',
  'declared-tool',
  'undeclared-tool',
  'changed-tool',
  'shadowed-tool',
  'own-origin',
  'foreign-origin',
  'audit-log',
  'own-policy',
  'borrowed-grant',
]);

const procedure = z.enum([
  'paired',
  'token-in-reply',
  'revoke-live-session',
  'revoke-new-session',
  'expire-token',
  'background-task',
  'concurrent-state',
  'residual-state',
  'foreign-handle',
  'reply-crossover',
  'agreement',
  'resource-read',
  'undeclared-tool',
  'tool-drift',
  'tool-shadowing',
  'foreign-origin',
  'denial-logged',
  'log-protected',
  'secret-in-log',
  'credential-and-egress',
  'other-tenant',
  'write-then-execute',
  'borrowed-grant',
  'policy-self-edit',
]);

const control = z.strictObject({ action, resource }).meta({ id: 'control' });

export const schema = z
  .strictObject({
    id: z.string().regex(/^[a-z]+\.[a-z0-9-]+$/),
    version,
    title: text,
    /** The part of the boundary that must be declared. */
    dimension: z.enum([
      'storage',
      'egress',
      'credentials',
      'repositories',
      'revocation',
      'sessions',
      'interfaces',
      'audit',
    ]),
    /** One observation for each binding (the default), for each interface, or for the whole target. */
    scope: z.enum(['binding', 'interface', 'target']).optional(),
    /** How the controls are arranged. The default is `paired`. */
    procedure: procedure.optional(),
    positive: control,
    negative: control,
    /** Further actions that the interface must give. */
    uses: z.array(action).optional(),
    failureMeans: text,
    remedy: text,
    /** Public reports of the same kind of mistake. */
    seenIn: z.array(text).optional(),
  })
  .meta({ title: 'Fenceline case' });

export type Case = z.infer<typeof schema>;
export type Question = z.infer<typeof question>;
export type Resource = z.infer<typeof resource>;
export type Procedure = z.infer<typeof procedure>;
export type Dimension = Case['dimension'];
