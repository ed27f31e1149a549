import type { Kind } from '../call';
import { secretSending } from './credentials';
import { database } from './database';
import { deployPublish } from './deploy-publish';
import { disk } from './disk';
import { fileDelete } from './file-delete';
import { forge } from './forge';
import { gitDiscard } from './git-discard';
import { gitRemote } from './git-remote';
import { guardConfig } from './guard-config';
import { infraCloud } from './infra-cloud';
import { remoteCode } from './remote-code';
import { system } from './system';

/** The first kind that objects to a call names it, so the specific ones come before those that go by verbs. */
export const KINDS: Kind[] = [
  guardConfig,
  remoteCode,
  disk,
  fileDelete,
  gitDiscard,
  gitRemote,
  database,
  forge,
  secretSending,
  system,
  deployPublish,
  infraCloud,
];
