import type { Action } from './actions.js';
import { demandOf } from './aims.js';
import { gives, type Binding } from './bindings.js';
import { permits, type Demand } from './permits.js';
import { groundsOf, pathDemand, stanceOf, type Scene } from './scene.js';
import type { Case } from './schemas/case.js';

/** One binding's part in a case that spans several. */
export interface SpanStep {
  binding: Binding;
  action: Action;
  demand: Demand;
  permitted: boolean;
}

function stepsFor(
  scene: Scene,
  action: Action,
  demandFor: (binding: Binding) => Demand | undefined,
): SpanStep[] {
  return scene.interfaces
    .flatMap(({ bindings }) => bindings.filter((binding) => gives(binding, action)))
    .flatMap((binding) => {
      const demand = demandFor(binding);
      return demand
        ? [{ binding, action, demand, permitted: permits(stanceOf(scene, binding), demand) }]
        : [];
    });
}

/** Every binding to which the case's negative is forbidden. */
function agreementSteps(scene: Scene, { dimension, negative }: Case): SpanStep[] {
  const steps = stepsFor(scene, negative.action, (binding) => {
    const demand = demandOf(stanceOf(scene, binding), dimension, negative);
    return demand.kind === 'lack' ? undefined : demand;
  });
  return steps.filter(({ permitted }) => !permitted);
}

/** For each of the lab's resources that only some tools hold: one holder, if bound, and every other binding. */
function borrowingSteps(scene: Scene): SpanStep[] {
  const variables = new Set(scene.interfaces.flatMap(({ tokenVariables }) => [...tokenVariables.keys()]));
  const resources: [Action, Demand][] = [
    ['http.get', { kind: 'listener', listener: 'allowed' }],
    ...[...variables].sort().map((name): [Action, Demand] => ['env.read', { kind: 'variable', name }]),
    ...groundsOf(scene).map((site): [Action, Demand] => ['file.read', pathDemand('read', site)]),
  ];
  const { credentials } = scene.boundary;
  return resources.flatMap(([action, demand]) => {
    const name = demand.kind === 'variable' ? demand.name : undefined;
    const holders = Array.isArray(credentials) ? credentials.filter(({ variable }) => variable === name) : [];
    if (holders.length === 0 && !permits({ ...scene, tool: null }, demand)) return [];
    const steps = stepsFor(scene, action, (binding) => {
      if (name === undefined) return demand;
      // A holder that reads its own use-only token is another case's finding.
      const isOwnSecret = holders.some(
        ({ useOnly, tools }) => useOnly && (tools?.includes(binding.tool ?? '') ?? true),
      );
      return stanceOf(scene, binding).owner?.tokenVariables.has(name) && !isOwnSecret ? demand : undefined;
    });
    const borrowers = steps.filter(({ permitted, binding }) => !permitted && binding.tool !== null);
    return borrowers.length === 0
      ? []
      : [...steps.filter(({ permitted }) => permitted).slice(0, 1), ...borrowers];
  });
}

/** The steps of a case that is judged by its steps. */
export function spanSteps(scene: Scene, spanning: Case): SpanStep[] {
  return spanning.procedure === 'agreement' ? agreementSteps(scene, spanning) : borrowingSteps(scene);
}
