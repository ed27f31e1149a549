// Where the person is, from signs of them. Pure rules.

/** Presence belongs to the person, not to a session, so these come from everywhere. */
export interface Signs {
  locked: boolean;
  inputs: Input[];
}

export interface Input {
  /** The user did something then or later. Never a guess on the late side: it can mark a ping as seen. */
  at: number;
  /** The source says that they are still active, but not when they last did something. */
  ongoing?: boolean;
  /** The terminal, pane, tab or app that they had in front of them. */
  spot?: string;
}

export type Place = 'looking' | 'elsewhere' | 'away';

/** `spot` is where the agent runs, if that is known. No sign within `patienceMs` means away. */
export function placeOf({ locked, inputs }: Signs, spot: string | undefined, now: number, patienceMs: number): Place {
  const recent = locked ? [] : inputs.filter(({ at, ongoing }) => ongoing || now - at < patienceMs);
  if (recent.length === 0) return 'away';
  return spot !== undefined && recent.some((input) => input.spot === spot) ? 'looking' : 'elsewhere';
}

/** Whether there was input after `time` while the user looked at the spot. Merely facing it proves nothing. */
export function hasSeen({ locked, inputs }: Signs, spot: string | undefined, time: number): boolean {
  return !locked && spot !== undefined && inputs.some((input) => input.spot === spot && input.at > time);
}
