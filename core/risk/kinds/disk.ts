import { type Call, type Kind, listed, operandsOf, valuesOf } from '../call';
import { accessesOf } from '../file-access';
import { matches } from '../pattern';
import { isUnknown } from '../unknown';

const FORMAT = 'formats a disk';
const PARTITION = "changes a disk's partitions";
const VOLUME = 'destroys or shrinks a storage volume';

export const disk: Kind = {
  name: 'disk',
  rules: [
    ['diskutil', 'erase*|reformat|zerodisk|randomdisk|secureerase', FORMAT],
    ['diskutil', 'partitiondisk|splitpartition|mergepartitions|resizevolume', PARTITION],
    ['diskutil', 'apfs|cs delete*|erase*|resize*', VOLUME],
    ['asr', 'restore', FORMAT],
    ['format-volume clear-disk initialize-disk', '', FORMAT],
    ['format', '+*:', FORMAT],
    ['diskpart remove-partition new-partition resize-partition set-partition', '', PARTITION],
    ['remove-virtualdisk remove-storagepool lvremove vgremove pvremove lvreduce pvcreate', '', VOLUME],
    ['cipher', '+/w*', "wipes a disk's free space"],
    ['zfs', 'destroy|rollback !-n', VOLUME],
    ['zpool', 'destroy|create|labelclear|remove !-n', VOLUME],
    ['btrfs', 'subvolume|device delete|del|remove', VOLUME],
    ['mdadm', '--create|--zero-superblock|--stop|--remove|--fail|-C', VOLUME],
    ['nvme', 'format|sanitize|delete-ns', FORMAT],
    ['hdparm', '--security-erase*|--trim-sector-ranges', FORMAT],
  ],
  phrases: [
    ['format erase wipe sanitize destroy zap burn', '/dev/sd* /dev/nvme* /dev/vd* /dev/*disk* /dev/mmc*', FORMAT],
  ],
  check: deviceReason,
};

/** These are harmless on a scratch file, so they count only with a device. The pattern leaves out their ways to look. */
const ON_DEVICE: [programs: string, pattern: string, reason: string][] = [
  ['mkfs mke2fs mkswap mkdosfs mkntfs newfs blkdiscard', '', FORMAT],
  ['wipefs', '-a|--all|-o|--offset !-n|--no-act', FORMAT],
  ['cryptsetup', 'luksformat|erase|lukserase|reencrypt|lukskillslot|luksremovekey', FORMAT],
  ['badblocks', '-w', FORMAT],
  ['fio', '--rw=*write|--rw=*rw|--rw=*trim|--readwrite=*write', 'writes straight to a disk device'],
  ['fdisk gdisk cfdisk cgdisk sfdisk', '!-l|--list|-d|--dump|--json|-J', PARTITION],
  ['sgdisk', '-Z|-z|-o|-n|-d|-t|--zap*|--clear|--new|--delete', PARTITION],
  ['parted', '... mklabel|mktable|mkpart|rm|resizepart|set', PARTITION],
  ['resize2fs growpart ddrescue bmaptool rpi-imager balena-etcher etcher woeusb ventoy', '', 'rewrites a disk'],
];

function deviceReason(call: Call): string | undefined {
  const writes = accessesOf(call).some(({ mode, path }) => (mode === 'write' || mode === 'delete') && isDevice(path));
  if (writes) return 'writes straight to a disk device';
  const program = ['mkfs', 'newfs'].find((family) => call.program.startsWith(family)) ?? call.program;
  const row = ON_DEVICE.find(([programs, pattern]) => listed(programs, program) && matches(pattern, call.args));
  const targets = row ? [...operandsOf(call.args), ...valuesOf(call.args, '--filename --device')] : [];
  return row && targets.some((arg) => isDevice(arg) || (isUnknown(arg) && arg.endsWith('\uE001'))) ? row[2] : undefined;
}

function isDevice(path: string): boolean {
  return /^\/dev\/(?!(null|zero|full|u?random|std\w+|tty\w*|console|fd|pts|shm|tcp|udp|cu\.\w+)(\/|$))|physicaldrive\d/i.test(
    path,
  );
}
