import { quote, type Finding } from '../case/case.ts';
import { behindLine, type Subjects } from '../case/rule.ts';
import { withoutPlaces } from '../wiring/addresses.ts';
import { placeIn, userOf, volumeOf } from '../wiring/mounts.ts';

// These follow a denial to the volume that it is about, and to the user that the container runs as.

type Line = Subjects['line'];

const DENIED =
  /permission ?denied|operation not permitted|EACCES|EPERM|AccessDenied|not writ(e)?able|no write (access|permission)|(wrong|invalid) (ownership|permissions)/i;
/** What a server, the kernel's network or a database denies. */
const OTHER_DENIAL =
  /bind|listen|socket|\b(g?rpc|403|publickey)\b|denied (for|to|on) |token|credential|auth|login/i;
const READ_ONLY = /read-only file ?system|EROFS/i;
/** After an address or alone, as in `0.0.0.0:80` and `tcp :80`. After any other word, a number is a line's. */
const PORT = /(?:(?:\d+\.\d+\.\d+\.\d+|localhost|::\]?|[\s"'=*]):|\bport[ =:]+|\('[\d.:]*', )(\d{1,5})\b/i;

export function privilegedPort(subject: Line): Finding | undefined {
  const line = withoutPlaces(subject.line);
  const port = /bind|listen/i.test(line) ? Number(PORT.exec(line)?.[1]) : NaN;
  if (!DENIED.test(subject.line) || !(port < 1024)) return undefined;
  const says = `may not listen on port ${port}: it runs as ${userOf(subject).user}, and a port below 1024 needs root`;
  return denied(subject, says, 'Use a port from 1024 up, or add the capability NET_BIND_SERVICE.');
}

export function readOnlyVolume(subject: Line): Finding | undefined {
  const { path, on } = placeIn(subject) ?? {};
  if (!on || !READ_ONLY.test(subject.line)) return undefined;
  const says = `cannot write to ${path}: ${on} is mounted read-only`;
  return denied(subject, says, 'Write to an emptyDir or a claim, and copy there what must change.');
}

export function readOnlyRoot(subject: Line): Finding | undefined {
  const { path, on } = placeIn(subject) ?? {};
  if (on || !READ_ONLY.test(subject.line) || !userOf(subject).security.readOnlyRootFilesystem)
    return undefined;
  const says = path
    ? `cannot write to ${path}: it has readOnlyRootFilesystem, and no volume is mounted there`
    : `cannot write outside its volumes, since it has readOnlyRootFilesystem. Its log says: ${quote(subject.line, 200)}`;
  const hint = `Mount an emptyDir ${path ? `at ${path}` : 'where it writes'}, or turn readOnlyRootFilesystem off.`;
  return denied(subject, says, hint);
}

export function strictMode(subject: Line): Finding | undefined {
  const { path, volume, on } = deniedPlaceIn(subject) ?? {};
  const mode = (volume?.secret ?? volume?.configMap ?? volume?.projected)?.defaultMode;
  if (mode === undefined) return undefined;
  const says = `has no permission for ${path}: the files of ${on} have the mode 0${mode.toString(8)} and belong to root, and it runs as ${userOf(subject).user}`;
  return denied(subject, says, 'Set a defaultMode that allows this, such as 0555, or set fsGroup.');
}

export function deniedChown(subject: Line): Finding | undefined {
  const { path, on } = deniedPlaceIn(subject) ?? {};
  const { uid, user, security } = userOf(subject);
  const dropped = security.capabilities?.drop ?? [];
  if (
    !path ||
    !/chown|chmod|ownership of|permissions of/i.test(subject.line) ||
    (!uid && dropped.length === 0)
  )
    return undefined;
  const lack = uid ? `runs as ${user}` : `drops the capabilities ${dropped.join(', ')}`;
  const says = `may not change the owner or the mode of ${path}${on ? `, on ${on}` : ''}: it ${lack}`;
  return denied(
    subject,
    says,
    'Let it run as root with the capability CHOWN, or use fsGroup in place of that step.',
  );
}

export function deniedInImage(subject: Line): Finding | undefined {
  const { path, on } = deniedPlaceIn(subject) ?? {};
  const { uid, user } = userOf(subject);
  if (!path || on || !uid) return undefined;
  const says = `has no permission for ${path}: it runs as ${user} (runAsUser), and that path belongs to the image`;
  return denied(subject, says, `Run it as the image's own user, or mount an emptyDir at ${path}.`);
}

export function deniedOnVolume(subject: Line): Finding | undefined {
  const { path, volume, on } = deniedPlaceIn(subject) ?? guessedPlaceIn(subject) ?? {};
  const { uid, user, security } = userOf(subject);
  if (!volume || uid === 0) return undefined;
  const mayHelp = security.fsGroup === undefined && !volume.hostPath;
  const why = mayHelp
    ? 'the pod sets no fsGroup'
    : `fsGroup does not apply to ${volume.hostPath ? 'a hostPath' : 'every kind of volume'}`;
  const says = `${placeIn(subject) ? 'has' : 'probably has'} no permission for ${path}: it runs as ${user}, who may not write to ${on}, and ${why}`;
  const hint = `${mayHelp ? 'Set securityContext.fsGroup. Where the storage ignores that, change' : 'Change'} the volume's owner in an init container that runs as root.`;
  return denied(subject, says, hint);
}

/** A program may say that it cannot open a file, and then that it was not allowed to. */
export function isDenial(line: string): boolean {
  return DENIED.test(line) || READ_ONLY.test(line);
}

function deniedPlaceIn(subject: Line) {
  return DENIED.test(subject.line) && !READ_ONLY.test(subject.line) ? placeIn(subject) : undefined;
}

/** A denial that names no file is mostly about the one volume that root has made. */
function guessedPlaceIn(subject: Line) {
  const { pod, container, line } = subject;
  const [stored, ...more] = (container.spec.volumeMounts ?? []).filter(({ name, readOnly }) => {
    const { persistentVolumeClaim, hostPath } = volumeOf(pod, name) ?? {};
    return !readOnly && (persistentVolumeClaim ?? hostPath);
  });
  const isOfFile = /permission ?denied|EACCES/i.test(line) && !OTHER_DENIAL.test(line) && !placeIn(subject);
  return stored && more.length === 0 && isOfFile && userOf(subject).uid
    ? placeIn({ ...subject, line: stored.mountPath })
    : undefined;
}

function denied(subject: Line, says: string, hint: string): Finding {
  return behindLine('file-permission', subject, says, hint);
}
