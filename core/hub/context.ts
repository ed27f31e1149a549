import type { Clock } from '../clock';
import type { Machine } from '../machine';
import type { Paths } from '../paths';
import type { LiveSettings } from '../settings/live-settings';
import type { EditorWindows } from './editor-windows';
import type { RequestBook } from './request-book';
import type { SessionList } from './session-list';
import type { Log, OpenShelf } from './store';

/** What the hub lends to the parts that run inside it. Each part takes a `Pick` of what it needs. */
export interface HubContext {
  machine: Machine;
  paths: Paths;
  clock: Clock;
  log: Log;
  openShelf: OpenShelf;
  settings: LiveSettings;
  requests: RequestBook;
  sessions: SessionList;
  windows: EditorWindows;
  /** Says that the snapshot, or whether the hub is busy, may have changed. */
  changed: () => void;
}
