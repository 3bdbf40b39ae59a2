import { nearNames } from '#core';
import { kindRef } from '../../objects/built-in-kinds.ts';
import { firstMatch, gist, type Case, type Finding } from '../case/case.ts';
import { commandOf } from '../case/containers.ts';
import { dataKeysOf } from '../case/relations.ts';
import { behindLine, type Subjects } from '../case/rule.ts';
import { UNREACHED } from '../wiring/addresses.ts';
import { linesOfRun, tellingOf } from '../wiring/runs.ts';

// These follow a line to the container's variables, those that Kubernetes adds included.

type Line = Subjects['line'];

const UNSET =
  /not (set|defined|provided|specified)|unset|missing|required|must be (set|provided)|empty|unbound|KeyError|\bno( \w+){1,4} (given|provided|specified|set|found)/i;
const VARIABLE = /\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/g;

export function serviceLink(subject: Line, known: Case): Finding | undefined {
  const { pod, container, line } = subject;
  if (pod.spec?.enableServiceLinks === false) return undefined;
  const given = variablesOf(subject, known);
  return firstMatch(known.allOf('Service', pod.metadata.namespace) ?? [], ({ metadata, spec }) => {
    const variable = `${metadata.name.toUpperCase().replaceAll('-', '_')}_PORT`;
    const isMeant =
      line.includes(`tcp://${spec?.clusterIP}`) ||
      (line.includes(`//${spec?.clusterIP}:`) && /number|int|port/i.test(line) && !UNREACHED.test(line)) ||
      line.includes(variable);
    // A program that is called like the Service takes that variable for its port, and need not name it.
    const isNamesake = [container.name, known.topOf(pod).metadata.name].includes(metadata.name);
    const isLikely =
      isNamesake &&
      /\bport\b/i.test(line) &&
      /invalid|pars|not a (valid )?(number|integer)|NumberFormat/i.test(line);
    if (!(isMeant || isLikely) || given.includes(variable) || spec?.clusterIP === 'None') return undefined;
    const says = `gets ${variable}=tcp://${spec?.clusterIP}:${spec?.ports?.[0]?.port} from Kubernetes, because there is a Service "${metadata.name}", and ${isMeant ? '' : 'probably '}takes that for its own setting`;
    const hint = `Set enableServiceLinks: false in the pod, set ${variable} yourself, or rename the Service.`;
    return behindLine('service-links', subject, says, hint);
  });
}

export function unexpandedVariable(subject: Line, known: Case): Finding | undefined {
  const { spec } = subject.container;
  const name = /\$\((\w+)\)/.exec(subject.line)?.[1];
  const texts = [commandOf(spec), ...(spec.env ?? []).map(({ value }) => value)];
  if (!name || !texts.some((text) => text?.includes(`$(${name})`))) return undefined;
  const why = variablesOf(subject, known).includes(name)
    ? `${name} is defined after the variable that uses it`
    : `it has no variable ${name}`;
  const says = `gets the text $(${name}) unexpanded, because ${why}`;
  return behindLine('missing-variable', subject, says, `Define ${name} before it is used.`);
}

export function misspeltVariable(subject: Line, known: Case): Finding | undefined {
  if (!UNSET.test(subject.line)) return undefined;
  const given = variablesOf(subject, known);
  const wanted = subject.line.match(VARIABLE)?.find((name) => !given.includes(name));
  const near = wanted ? nearNames(wanted, given) : [];
  if (near.length === 0) return undefined;
  const says = `needs the variable ${wanted}, and has only ${near.join(' and ')}`;
  return behindLine('missing-variable', subject, says, `Name the variable ${wanted}.`);
}

/** A program that ends for want of a setting has often said before which variable that is. */
export function unsetVariable(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const lines = container.ended ? linesOfRun(pod, container, known).map(({ text }) => text) : [];
  const line = tellingOf(pod, container, known)[0]?.text ?? lines.at(-1) ?? '';
  if (!UNSET.test(line)) return undefined;
  const [given, words] = [variablesOf(subject, known), line.toUpperCase().split(/\W+/)];
  const wanted = lines
    .filter((text) => /\b(variables?|env|environment)\b/i.test(text))
    .flatMap((text) => text.match(VARIABLE) ?? [])
    .find(
      (name) => !given.includes(name) && name.split('_').filter((word) => words.includes(word)).length > 1,
    );
  if (!wanted) return undefined;
  const says = `probably needs the variable ${wanted}, which its log names and it does not have. Its log says: ${gist(line, 160)}`;
  return behindLine('missing-variable', { ...subject, line }, says, `Set the variable ${wanted}.`);
}

function variablesOf({ pod, container }: Subjects['container'], known: Case): string[] {
  const { env = [], envFrom = [] } = container.spec;
  const sourceOf = ({ secretRef, configMapRef }: (typeof envFrom)[number]) =>
    known.find({
      ...kindRef(secretRef ? 'Secret' : 'ConfigMap'),
      name: (secretRef ?? configMapRef)?.name ?? '',
      namespace: pod.metadata.namespace,
    });
  return [
    ...env.map(({ name }) => name),
    ...envFrom.flatMap((one) => dataKeysOf(sourceOf(one)).map((key) => (one.prefix ?? '') + key)),
  ];
}
