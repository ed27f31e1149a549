import type { Delivery } from '../requests/ping';
import type { Desktop } from './desktop';
import { runPowerShell } from './powershell';
import type { Programs, Ran } from './programs';

const INSTALL_A_VOICE = 'Install a voice: sudo apt install speech-dispatcher (or espeak-ng).';
const LONG_ENOUGH = { timeoutMs: 15_000 };
const LINUX_CHIME = '/usr/share/sounds/freedesktop/stereo/complete.oga';

const WINDOWS_SPEECH = `
[System.Media.SystemSounds]::Asterisk.Play()
Add-Type -AssemblyName System.Speech
(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak($env:TASKBELL_LINE)`;

/** A chime, then the line. */
export async function announce({ system, programs }: Desktop, text: string): Promise<Delivery> {
  // Voices read brackets and angle brackets as commands, and a leading dash would be an option.
  const line = text.replace(/[^\p{L}\p{N}\p{M}.,']+/gu, ' ').trim();
  const speak = {
    linux: () => speakOnLinux(programs, line),
    macos: () => speakOnMacos(programs, line),
    windows: () => runPowerShell(programs, WINDOWS_SPEECH, { TASKBELL_LINE: line }),
  };
  const ran = await speak[system]();
  if (ran.ok) return { surface: 'sound', result: 'sent', detail: 'a spoken line' };
  const cure = ran.missing && system === 'linux' ? INSTALL_A_VOICE : 'Check the sound output, or set AUDIBLE=0.';
  return { surface: 'sound', result: 'failed', detail: `${ran.cause}. ${cure}` };
}

async function speakOnMacos(programs: Programs, line: string): Promise<Ran> {
  await programs.run('afplay', ['/System/Library/Sounds/Glass.aiff']);
  return programs.run('say', [line], LONG_ENOUGH);
}

async function speakOnLinux(programs: Programs, line: string): Promise<Ran> {
  await programs.run(programs.find('pw-play') ? 'pw-play' : 'paplay', [LINUX_CHIME]);
  const voice = ['spd-say', 'espeak-ng', 'espeak'].find((name) => programs.find(name)) ?? 'spd-say';
  return programs.run(voice, voice === 'spd-say' ? ['--wait', line] : [line], LONG_ENOUGH);
}
