import { chmodSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Writes a file that only this user can read, even if it was there and open to others. */
export function writePrivateFile(path: string, content: string): void {
  writeFileSync(path, '', { mode: 0o600 });
  closeToOthers(path);
  writeFileSync(path, content);
}

/** Makes a folder of Slipway's own, or closes one that is there. False where others can still look into it. */
export function makePrivateFolder(path: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    mkdirSync(path, { recursive: true, mode: 0o700 });
    closeToOthers(path);
    const { mode, uid } = statSync(path);
    return process.platform === 'win32' || ((mode & 0o077) === 0 && uid === process.getuid?.());
  } catch {
    return false;
  }
}

export function closeToOthers(path: string): void {
  const found = statSync(path);
  // A link may lead to a device, which is not ours to change.
  if ((found.mode & 0o077) === 0 || !(found.isFile() || found.isDirectory())) return;
  try {
    chmodSync(path, found.mode & 0o700);
  } catch (error) {
    // Some mounted file systems have no modes, and are guarded in their own way.
    if (!['EPERM', 'ENOTSUP', 'ENOSYS'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}
