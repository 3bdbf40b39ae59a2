import { cpus } from 'node:os';

/** A system and a processor, as Go names them. */
export interface Host {
  readonly os: string;
  readonly arch: string;
}

export function thisHost(): Host {
  // An Intel build of Node also runs on Apple silicon, and then names its own processor.
  const isApple = process.platform === 'darwin' && cpus()[0]?.model.includes('Apple');
  return {
    os: process.platform === 'win32' ? 'windows' : process.platform,
    arch: isApple ? 'arm64' : process.arch === 'x64' ? 'amd64' : process.arch,
  };
}
