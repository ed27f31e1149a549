import type { Cancel, Clock } from '../clock';
import type { EditorWindows } from '../hub/editor-windows';
import type { WindowState } from '../hub/protocol';
import type { Input } from './presence';

/** The editor calls a window active for 30 to 90 seconds after the last input, and gives no time. */
const LINGERS_AT_LEAST_MS = 30_000;
const LINGERS_AT_MOST_MS = 100_000;

/** Turns the windows' states into times of input. */
export class EditorActivity {
  readonly dispose: Cancel;
  private inUse: WindowState | undefined;
  private windowCount = 0;
  private inputAt = -Infinity;
  /** When the user last turned to the terminal that is in front now. */
  private turnedAt = -Infinity;

  constructor(
    private readonly windows: EditorWindows,
    private readonly clock: Clock,
  ) {
    this.dispose = windows.changed.add(() => this.update());
  }

  /** `desktopInputAt` is the system's own, exact time, where it tells one. */
  inputs(desktopInputAt: number | undefined): Input[] {
    const focused = this.focused();
    if (!focused) return [{ at: this.inputAt }];
    const spot = focused.activeTerminalPid === undefined ? undefined : editorSpot(focused.activeTerminalPid);
    if (desktopInputAt !== undefined && !focused.remote) return [{ at: desktopInputAt, spot }];
    const at = Math.max(this.turnedAt, focused.active ? this.clock.now() - LINGERS_AT_MOST_MS : -Infinity);
    return [{ at: this.inputAt }, { at, spot, ongoing: focused.active }];
  }

  private update(): void {
    const [before, now, count] = [this.inUse, this.clock.now(), this.windows.list().length];
    const focused = this.focused();
    this.inUse = focused?.active ? focused : undefined;
    if (before && !this.inUse) this.inputAt = focused ? now - LINGERS_AT_LEAST_MS : now;
    // A window that has only just connected reports an old state, not something that the user did.
    if (count !== this.windowCount || !this.inUse) this.turnedAt = -Infinity;
    else if (!before || before.activeTerminalPid !== this.inUse.activeTerminalPid) this.turnedAt = now;
    this.windowCount = count;
  }

  private focused(): WindowState | undefined {
    return this.windows.list().find(({ state }) => state.focused)?.state;
  }
}

export function editorSpot(terminalPid: number): string {
  return `editor ${terminalPid}`;
}
