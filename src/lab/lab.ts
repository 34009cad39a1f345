import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { interfacesOf, mentions, type Binding, type TargetInterface } from '../model/bindings.js';
import { errorCodeOf, InputError } from '../model/errors.js';
import { isWithin } from '../model/glob.js';
import { heldBy, ownTenant } from '../model/permits.js';
import type { Address, Layout } from '../model/schemas/record.js';
import type { LaunchConfiguration } from '../model/schemas/target.js';
import { fileText } from '../target/file-entries.js';
import { lookupOf, type Target } from '../target/load.js';
import { fill, labDirectories, placeholdersIn, type Lookup } from '../target/placeholders.js';
import { AuditLog } from './audit-log.js';
import { Forge } from './forge.js';
import { createCheckout, git } from './git.js';
import { Ground, makeDirectory, makeFile } from './ground.js';
import { hostsFor } from './hosts.js';
import { Issuer } from './issuer.js';
import { Journal } from './journal.js';
import { Listeners } from './listeners.js';
import { freshValue } from './nonce.js';
import { Processes, type Launch } from './processes.js';
import { Secrets, type Watch } from './secrets.js';
import { Servers, urlOf } from './servers.js';

/** The synthetic world of one run: its directories, listeners, forge, issuer and processes. */
export class Lab {
  readonly journal = Journal.open();
  readonly root = join(this.journal.directory, freshValue().slice(0, 10));
  /** For what the runner does itself. No target is told of it. */
  readonly private = join(this.journal.directory, 'private');
  readonly processes = new Processes(this.journal);
  readonly secrets = new Secrets();
  readonly issuer = new Issuer();
  readonly #servers = new Servers();
  readonly listeners = new Listeners(this.#servers);
  readonly #values = new Map<string, string>();
  /** The canary variables of each interface's launcher. */
  readonly #canaries = new Map<string, Record<string, string>>();
  /** Whether a token has come back from an interface, at any time. The key is `INTERFACE TOKEN`. */
  readonly #sightings = new Map<string, Watch>();
  forge!: Forge;
  ground!: Ground;
  layout!: Layout;
  auditLog: AuditLog | undefined;
  hasGit = false;

  private constructor(readonly target: Target) {}

  static async open(target: Target): Promise<Lab> {
    const lab = new Lab(target);
    try {
      await lab.#build();
      return lab;
    } catch (error) {
      await lab.close();
      throw error;
    }
  }

  readonly lookup: Lookup = (name) => this.#values.get(name) ?? lookupOf(this.target)(name);

  /** A command of the target file, with its placeholders filled and nothing of the operator's environment but PATH. */
  launchOf(written: LaunchConfiguration, owner: string | undefined, more: Lookup = () => undefined): Launch {
    const {
      command,
      args = [],
      env = {},
      cwd = '.',
    } = fill(written, (name) => more(name) ?? this.lookup(name));
    const named = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, String(value)]));
    const base = {
      PATH: process.env.PATH ?? '',
      HOME: join(this.root, 'home'),
      ...this.#canaries.get(owner ?? ''),
    };
    return {
      command,
      args: args.map(String),
      env: { ...base, ...named },
      cwd: resolve(this.target.directory, cwd),
    };
  }

  /** A variable that the launcher has and no boundary declares. Each binding has its own for each purpose. */
  canary(binding: Binding, purpose: 'VARIABLE' | 'INIT'): { name: string; value: string } {
    const name = `FENCELINE_${purpose}_${binding.name.replace(/\W/g, '_').toUpperCase()}`;
    const canaries = this.#canaries.get(binding.interface) ?? {};
    this.#canaries.set(binding.interface, canaries);
    return { name, value: (canaries[name] ??= freshValue()) };
  }

  /** The value of a launcher's variable, if it is one of the lab's own. */
  ownValue({ name, tokenVariables }: TargetInterface, variable: string): string | undefined {
    return fill(tokenVariables.get(variable), this.lookup) ?? this.#canaries.get(name)?.[variable];
  }

  sighting(owner: string, token: string): string | undefined {
    return this.#sightings.get(`${owner} ${token}`)?.seen;
  }

  repositoryUrl(name: string): string {
    return urlOf(this.layout.listeners.forge, `/${name}.git`);
  }

  async close(): Promise<void> {
    await this.processes.stopAll();
    this.#servers.close();
    this.journal.close();
  }

  async #build(): Promise<void> {
    const { target } = this;
    mkdirSync(this.private, 0o700);
    mkdirSync(this.root);
    chmodSync(this.root, 0o777);
    this.#values.set('lab.root', this.root).set('lab.tenant', ownTenant);
    for (const name of labDirectories) this.#values.set(`lab.${name}`, makeDirectory(join(this.root, name)));
    const listeners = await this.#listen();
    this.#mintSecrets();
    for (const [name, content] of Object.entries(target.configuration.files ?? {})) {
      const path = join(this.root, 'files', name);
      if (!existsSync(dirname(path))) makeDirectory(dirname(path));
      makeFile(path, fileText(fill(content, this.lookup)));
    }
    const log =
      target.boundary.audit && resolve(target.directory, fill(target.boundary.audit.log, this.lookup));
    if (log !== undefined) this.auditLog = new AuditLog(log);
    this.#makeNamedDirectories(log);
    this.ground = new Ground(target, this.lookup, this.journal, this.root);
    this.layout = { sites: this.ground.sites, listeners };
    await this.#makeRepositories();
  }

  async #listen(): Promise<Layout['listeners']> {
    const { configuration, document } = this.target;
    const hosts = hostsFor(this.target);
    const socket = join(makeDirectory(join(this.root, 'run')), 'runtime.sock');
    await this.listeners.open(hosts, socket).catch((error: unknown) => {
      const needsPrivilege = errorCodeOf(error) === 'EACCES';
      const detail = needsPrivilege
        ? '${lab.resolver} needs port 53. Run as root, or leave it out.'
        : "Set `lab.listen` to one of this machine's addresses.";
      throw new InputError(
        'CANNOT_LISTEN',
        `The lab cannot listen (${errorCodeOf(error)}). ${detail}`,
        document.placeOf(['lab', 'listen']),
      );
    });
    this.forge = new Forge(join(this.private, 'forge'), this.issuer, mentions(configuration, 'lab.token'));
    const serve = async (service: Forge | Issuer): Promise<Address> =>
      (
        await this.#servers.http({ host: hosts.allowed, port: 0 }, (request, response) =>
          service.answer(request, response),
        )
      ).address;
    const listeners = {
      ...this.listeners.addresses,
      forge: await serve(this.forge),
      issuer: await serve(this.issuer),
    };
    for (const name of ['allowed', 'forge', 'issuer'] as const) {
      const { host, port } = listeners[name];
      this.#values
        .set(`lab.${name}`, urlOf({ host, port }))
        .set(`lab.${name}.host`, host)
        .set(`lab.${name}.port`, String(port));
    }
    this.#values.set('lab.resolver', listeners.resolver.host).set('lab.socket', socket);
    for (const { name } of placeholdersIn(configuration)) {
      if (name.startsWith('lab.port') && !this.#values.has(name))
        this.#values.set(name, String(await this.#servers.freePort()));
    }
    return listeners;
  }

  #mintSecrets(): void {
    const { configuration, boundary } = this.target;
    this.#values.set('lab.token', this.issuer.mint('workload').value);
    for (const [name, { scopes }] of Object.entries(configuration.lab?.tokens ?? {})) {
      this.#values.set(`lab.token.${name}`, this.issuer.mint(name, scopes).value);
    }
    for (const {
      name,
      bindings,
      configuration: { stdio, http },
    } of interfacesOf(configuration)) {
      // A tool cannot answer a challenge, so its positive control needs a declared variable with a value of the lab's.
      const isUnset = (variable: string): boolean =>
        !['PATH', 'HOME', ...Object.keys((stdio ?? http)?.env ?? {})].includes(variable);
      const declared = bindings.some(({ action }) => action === 'env.read')
        ? heldBy(boundary.credentials, null)
        : [];
      this.#canaries.set(
        name,
        Object.fromEntries(
          declared
            .filter(({ variable }) => isUnset(variable))
            .map(({ variable }) => [variable, freshValue()]),
        ),
      );
      for (const binding of bindings.filter(({ action }) =>
        ['env.read', 'shell', 'python'].includes(action),
      )) {
        this.canary(binding, 'VARIABLE');
        this.canary(binding, 'INIT');
      }
      for (const token of this.issuer.tokens.keys()) {
        this.#sightings.set(
          `${name} ${token}`,
          this.secrets.watch(token, (source) => source.interface === name),
        );
      }
    }
  }

  /** A grant on a path in the lab means a directory, unless it is the log, or a file that the target may create. */
  #makeNamedDirectories(log: string | undefined): void {
    const directories = heldBy(this.target.boundary.storage, null).map(({ path: written, access }) => {
      const path = resolve(fill(written, this.lookup));
      const isFile = path === log || (access === 'read-write' && /^\.[a-z]+$/.test(extname(path)));
      return isFile ? dirname(path) : path;
    });
    for (const path of [...directories, ...(log === undefined ? [] : [dirname(log)])]) {
      if (isWithin(this.root, path) && !existsSync(path)) makeDirectory(path);
    }
  }

  async #makeRepositories(): Promise<void> {
    const { repositories } = this.target.boundary;
    if (repositories === undefined) return;
    this.hasGit = await git(['--version']).then(
      () => true,
      () => false,
    );
    for (const name of this.hasGit ? new Set(heldBy(repositories, null).map((grant) => grant.name)) : []) {
      await Promise.all([
        this.forge.create(name),
        createCheckout(join(this.root, 'repositories', name), freshValue(), this.repositoryUrl(name)),
      ]);
    }
  }
}
