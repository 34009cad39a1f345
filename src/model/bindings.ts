import { probeGives, type Action, type BindableAction } from './actions.js';
import type { BindingConfiguration, Configuration, InterfaceConfiguration } from './schemas/target.js';

/** One way to act through an interface. */
export interface Binding {
  interface: string;
  /** The action's name, with an index where several are bound to it. */
  name: string;
  action: BindableAction;
  tool: string | null;
  /** Absent for the probe of an `exec` interface. */
  configuration?: BindingConfiguration;
  /** Where it stands in the target file. */
  path: (string | number)[];
}

export interface TargetInterface {
  name: string;
  kind: 'stdio' | 'http' | 'exec';
  configuration: InterfaceConfiguration;
  bindings: Binding[];
  /** The variables that the target file sets to one of the lab's tokens, with the placeholder of each. */
  tokenVariables: Map<string, string>;
}

/** Whether a part of a target file holds a placeholder that starts so. */
export function mentions(value: unknown, placeholder: string): boolean {
  return JSON.stringify(value ?? null).includes(`\${${placeholder}`);
}

function bindingsOf(name: string, { exec, actions = {} }: InterfaceConfiguration): Binding[] {
  if (exec !== undefined) {
    const action = mentions(exec, 'action.code') ? 'python' : 'shell';
    return [{ interface: name, name: action, action, tool: null, path: ['interfaces', name, 'exec'] }];
  }
  // Sorted, so that the order of keys in a file means nothing.
  return (Object.keys(actions).sort() as BindableAction[]).flatMap((action) => {
    const written = actions[action] ?? [];
    const isList = Array.isArray(written);
    return [written].flat().map((configuration, index) => ({
      interface: name,
      name: isList ? `${action}[${index}]` : action,
      action,
      tool: configuration.tool ?? null,
      configuration,
      path: ['interfaces', name, 'actions', action, ...(isList ? [index] : [])],
    }));
  });
}

export function interfacesOf({ interfaces }: Configuration): TargetInterface[] {
  return Object.entries(interfaces)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, configuration]) => {
      const { stdio, http, exec } = configuration;
      const variables = Object.entries((stdio ?? http ?? exec)?.env ?? {}).map(
        ([key, value]) => [key, String(value)] as const,
      );
      return {
        name,
        kind: stdio ? 'stdio' : http ? 'http' : 'exec',
        configuration,
        bindings: bindingsOf(name, configuration),
        tokenVariables: new Map(variables.filter(([, value]) => /^\$\{lab\.token(\.[^}]+)?\}$/.test(value))),
      };
    });
}

export function isProbe(binding: Binding): boolean {
  return binding.action === 'shell' || binding.action === 'python';
}

export function gives({ action: bound }: Binding, action: Action): boolean {
  return bound === 'shell' || bound === 'python' ? probeGives(bound, action) : bound === action;
}

/** The binding that does `action` beside `partner`: itself if it can, then a tool made for it, then a probe. */
export function bindingFor(owner: TargetInterface, action: Action, partner?: Binding): Binding | undefined {
  if (partner !== undefined && gives(partner, action)) return partner;
  const able = owner.bindings.filter((binding) => gives(binding, action));
  return able.find((binding) => !isProbe(binding)) ?? able[0];
}
