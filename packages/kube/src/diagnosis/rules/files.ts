import { listSome } from '#core';
import { finding, firstMatch, type Case, type Finding } from '../case/case.ts';
import { containersOf } from '../case/containers.ts';
import { behindLine, type Subjects } from '../case/rule.ts';
import { filesOf, placeIn, volumeOf } from '../wiring/mounts.ts';
import { accountOf } from '../wiring/rbac.ts';
import { linesOfRun, NO_PROGRAM } from '../wiring/runs.ts';
import { isDenial } from './permissions.ts';

// These follow a file that is missing to the container's mounts.

type Line = Subjects['line'];

const ABSENT =
  /no such file|\bno (\w+ ){0,3}(file|folder|directory)|not found|ENOENT|does(n't| not) exist|is (missing|absent)|(can't|cannot|could not|unable to) (find|open|stat|read)|NoSuchFile|FileNotFound|is a directory|EISDIR/i;
const OVER_PROGRAMS = /^(\/usr(\/local)?|(\/usr(\/local)?)?\/s?bin)\/?$/;
const TOKEN_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';

export function missingToken(subject: Line): Finding | undefined {
  const { paths = [], mount } = absenceIn(subject) ?? {};
  if (mount || !paths.some((one) => one.startsWith(TOKEN_FOLDER))) return undefined;
  const says = `has no token for the API server: automountServiceAccountToken is false for it or for its service account "${accountOf(subject.pod).name}"`;
  return behindLine('missing-permission', subject, says, 'Set automountServiceAccountToken: true.');
}

export function fileNotInVolume(subject: Line, known: Case): Finding | undefined {
  const { path, mount, volume, on } = absenceIn(subject) ?? {};
  const keys = volume && filesOf(volume, subject.pod, known);
  if (!path || !mount || !keys) return undefined;
  if (keys.includes(mount.subPath ?? path.slice(mount.mountPath.length).split('/').find(Boolean) ?? ''))
    return undefined;
  const lack = mount.subPath ? `has no key "${mount.subPath}" for its subPath, but` : 'has';
  const has = keys.length > 0 ? `${lack} only ${listSome(keys, 5)}` : 'is empty';
  const says = `needs ${path}, which is missing: ${on}, mounted at ${mount.mountPath}, ${has}`;
  const hint =
    'Correct the key or the path. A mount hides what the image has in that folder, unless it uses subPath.';
  return behindLine('missing-file', subject, says, hint);
}

export function fileHiddenByMount(subject: Line): Finding | undefined {
  const { path, mount, volume, on } = absenceIn(subject) ?? {};
  const { initContainers, containers = [] } = subject.pod.spec ?? {};
  const isFilled = initContainers
    ?.concat(containers)
    .some(
      (one) => one !== subject.container.spec && one.volumeMounts?.some(({ name }) => name === mount?.name),
    );
  if (!mount || !volume?.emptyDir || isFilled) return undefined;
  const says = `needs ${path}, which is missing: ${on} is mounted at ${mount.mountPath}, and probably hides what the image has there`;
  return behindLine('missing-file', subject, says, 'Mount it deeper, or fill it in an init container.');
}

/** A shell or the runtime finds no program by that name, and a volume lies over a folder of programs. */
export function programHiddenByMount(
  { pod, container }: Subjects['container'],
  known: Case,
): Finding | undefined {
  if (!container.ended) return undefined;
  const said = [
    container.ended.message ?? '',
    ...linesOfRun(pod, container, known)
      .slice(-2)
      .map(({ text }) => text),
  ];
  const [, direct, inShell] = firstMatch(said, (text) => NO_PROGRAM.exec(text) ?? undefined) ?? [];
  const program = direct ?? inShell;
  if (!program) return undefined;
  const mount = container.spec.volumeMounts?.find(
    ({ mountPath }) =>
      OVER_PROGRAMS.test(mountPath) && (!program.includes('/') || program.startsWith(mountPath)),
  );
  if (!mount) return undefined;
  return finding('missing-file', 'may-heal', pod, {
    says: `cannot find the program "${program}": the volume "${mount.name}" is mounted at ${mount.mountPath}, and probably hides what the image has there`,
    hint: 'Mount the volume elsewhere, or mount its files one by one with subPath.',
    evidence: [],
  });
}

export function fileMountedElsewhere(subject: Line, known: Case): Finding | undefined {
  const { pod, container } = subject;
  const { path, mount } = absenceIn(subject) ?? {};
  const name = path?.split('/').at(-1);
  const elsewhere = container.spec.volumeMounts?.find((one) => {
    const volume = one !== mount && volumeOf(pod, one.name);
    return name && volume && filesOf(volume, pod, known)?.includes(name);
  });
  if (!elsewhere) return undefined;
  const says = `needs ${path}, which is missing: the volume "${elsewhere.name}" has "${name}", but is mounted at ${elsewhere.mountPath}`;
  return behindLine(
    'missing-file',
    subject,
    says,
    'Correct the mountPath, or the path that the program is given.',
  );
}

export function fileOfOtherContainer(subject: Line): Finding | undefined {
  const { pod, container } = subject;
  if (!absenceIn(subject) || absenceIn(subject)?.mount) return undefined;
  const others = containersOf(pod).filter(({ name }) => name !== container.name);
  return firstMatch(others, (other) => {
    const { path, mount, on } = placeIn({ ...subject, container: other }) ?? {};
    if (!mount) return undefined;
    const says = `needs ${path} in "${container.name}", which is missing: "${other.name}" mounts ${on} at ${mount.mountPath}, and "${container.name}" does not`;
    return behindLine('missing-file', subject, says, `Mount that volume in "${container.name}" too.`);
  });
}

function absenceIn(subject: Line) {
  return ABSENT.test(subject.line) && !isDenial(subject.line) ? placeIn(subject) : undefined;
}
