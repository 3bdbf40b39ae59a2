import {
  didYouMean,
  Evaluator,
  known,
  optionsOf,
  selectSteps,
  SlipwayError,
  stepsBehind,
  toArray,
  unknownUntil,
  type Node,
  type Session,
} from '#core';
import type { StepContext } from '../step/context.ts';
import { traitsOf } from '../step/traits.ts';

export const NO_KEYS: readonly string[] = [];

/** A step that generates values, and the names by which its user may know it. */
export interface Rotatable {
  readonly id: string;
  /** That of its Secret or its release. */
  readonly name: string;
  /** The keys that can be renewed one by one, by each output of the plan that shows them. */
  readonly outputs: ReadonlyMap<string, readonly string[]>;
  readonly runs: boolean;
}

type Rotations = Map<string, StepContext['rotate']>;

export async function findRotations(
  wanted: string | readonly string[] | undefined,
  nodes: readonly Node[],
  session: Session,
): Promise<Rotations> {
  if (toArray(wanted).length === 0) return new Map();
  const running = selectSteps(nodes, session.settings);
  const able: Rotatable[] = [];
  for (const node of nodes.filter(({ step }) => traitsOf(step.definition).rotates))
    able.push({ ...(await namesOf(node, session)), id: node.step.id, runs: running.includes(node) });
  return planRotations(toArray(wanted), able);
}

/** What each step is to generate anew. A step's id comes before the name of its Secret, and that before an output. */
export function planRotations(wanted: readonly string[], able: readonly Rotatable[]): Rotations {
  const rotations: Rotations = new Map();
  for (const given of wanted) {
    const refuse = (fault: string) =>
      new SlipwayError('INVALID_OPTION', `Run: option "rotate" names "${given}", but ${fault}`);
    const shown = able.flatMap((step) => {
      const keys = step.outputs.get(given);
      return keys ? [{ step, keys }] : [];
    });
    const named = matching(given, able, 'id') ?? matching(given, able, 'name');
    if (named && named.length > 1)
      throw refuse(
        `several steps have that name. Give one of: ${named.map(({ step }) => step.id).join(', ')}.`,
      );
    if (!named && shown.length === 0) {
      const names = [...new Set(able.flatMap(({ id, name, outputs }) => [id, name, ...outputs.keys()]))];
      const hint = didYouMean(given, names) || ` These do: ${names.join(', ') || 'none'}.`;
      throw refuse(`no step, Secret or output of that name has a generated value.${hint}`);
    }
    for (const { step, keys } of named ?? shown) {
      if (!step.runs) throw refuse('--only leaves that step out.');
      const earlier = rotations.get(step.id) ?? NO_KEYS;
      rotations.set(step.id, keys === 'all' || earlier === 'all' ? 'all' : [...earlier, ...keys]);
    }
  }
  return rotations;
}

/** Both a name and a key may hold dots, so the longest name that fits is taken. */
function matching(given: string, able: readonly Rotatable[], by: 'id' | 'name') {
  const fitting = able.filter((step) => `${given}.`.startsWith(`${step[by]}.`));
  const length = Math.max(...fitting.map((step) => step[by].length));
  const keys = given.length === length ? ('all' as const) : [given.slice(length + 1)];
  const found = fitting.filter((step) => step[by].length === length).map((step) => ({ step, keys }));
  return found.length > 0 ? found : undefined;
}

/** An output shows a key if its value has that key's marker in it. */
async function namesOf({ step }: Node, session: Session): Promise<Pick<Rotatable, 'name' | 'outputs'>> {
  const asWritten = new Evaluator((other) => unknownUntil([other]), session);
  const options = (await asWritten.evaluate(step.own).catch(() => known({}))).value as Record<
    string,
    unknown
  >;
  const { name = step.name, keys = [], others = [] } = traitsOf(step.definition).generates?.(options) ?? {};
  const markerOf = (key: string) => `slipwaykey${keys.indexOf(key)}x`;
  const marked = known(Object.fromEntries([...others, ...keys].map((key) => [key, markerOf(key)])));
  const evaluator = new Evaluator((other) => (other === step ? marked : unknownUntil([other])), session);
  const outputs = new Map<string, string[]>();
  for (const [output, value] of Object.entries(optionsOf(session.plan).outputs ?? {})) {
    if (!stepsBehind(value).includes(step)) continue;
    const result = (await evaluator.evaluate(value).catch(() => undefined))?.value;
    const shown = keys.filter((key) => JSON.stringify(result)?.includes(markerOf(key)));
    if (shown.length > 0) outputs.set(output, shown);
  }
  return { name, outputs };
}
