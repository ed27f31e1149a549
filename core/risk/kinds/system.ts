import { type Call, type Kind, listed, operandsOf } from '../call';
import { isDisposable } from '../disposable';
import { type Access, accessesOf } from '../file-access';
import { isPersonal, isTemporary, isWithin, shownPath } from '../places';

const PRIVILEGE = 'runs with administrator rights';
const SERVICE = 'changes a system service';
const ACCOUNT = 'changes user accounts';
const FIREWALL = 'changes the firewall';
const NETWORK = 'changes network settings';
const SCHEDULE = 'changes scheduled jobs';
const POWER = 'shuts down, restarts or suspends the machine';
const SETTINGS = 'changes system settings';
const PROTECTION = "changes the system's protections";
const REGISTRY = 'changes the Windows registry';
const PACKAGES = 'removes system packages';
const KERNEL = 'changes the kernel or the way the machine boots';

export const system: Kind = {
  name: 'system',
  rules: [
    ['sudo', '* !--list', PRIVILEGE],
    ['sudo', '!-l|--list|-k|-K|-V', PRIVILEGE],
    ['sudo-rs doas gsudo pkexec run0 su runas sudoedit visudo', '', PRIVILEGE],
    ['osascript', '+*administrator*privileges*', PRIVILEGE],
    ['setcap', '', PRIVILEGE],
    ['systemctl', 'reboot|poweroff|halt|suspend|hibernate|kexec|rescue|emergency|isolate', POWER],
    [
      'systemctl',
      'start|stop|restart|try-restart|reload*|enable|disable|mask|unmask|kill|edit|set-*|daemon-re*|revert',
      SERVICE,
    ],
    ['service rc-service invoke-rc.d', '* start|stop|restart|reload|force-reload', SERVICE],
    ['update-rc.d rc-update chkconfig', '+add|del|enable|disable|remove|defaults|on|off', SERVICE],
    [
      'launchctl',
      'load|unload|bootstrap|bootout|enable|disable|remove|kickstart|kill|start|stop|submit|reboot',
      SERVICE,
    ],
    ['brew', 'services stop|restart|kill', SERVICE],
    ['supervisorctl sv apachectl apache2ctl', 'stop|restart|shutdown|down', SERVICE],
    ['s6-svc s6-rc', '-d|-k|-t|-r', SERVICE],
    ['svcadm rcctl dinitctl initctl monit fail2ban-client', 'start|stop|restart|enable|disable|set', SERVICE],
    ['snap', 'stop|restart|disable|remove', SERVICE],
    ['a2ensite a2dissite a2enmod a2dismod a2enconf a2disconf', '', SERVICE],
    ['sysrc', '+*=*|-x', SETTINGS],
    ['pw', 'useradd|userdel|usermod|groupadd|groupdel|groupmod|lock', ACCOUNT],
    ['ipset ipfw', 'add|del|delete|flush|destroy', FIREWALL],
    ['grubby kernelstub', '--update-*|--set-*|--add-*|--remove-*|--delete-*', KERNEL],
    ['grub2-install update-initramfs mkinitcpio dracut', '', KERNEL],
    ['setsebool', '', PROTECTION],
    ['nginx', '-s', SERVICE],
    ['sc nssm', 'create|delete|config|stop|start|install|remove', SERVICE],
    ['net', 'stop|start *', SERVICE],
    [
      'stop-service start-service restart-service set-service new-service remove-service suspend-service iisreset',
      '',
      SERVICE,
    ],
    [
      'useradd userdel usermod adduser deluser groupadd groupdel groupmod addgroup delgroup gpasswd chpasswd chsh vipw',
      '',
      ACCOUNT,
    ],
    ['passwd', '!-S|--status', ACCOUNT],
    ['chage', '!-l|--list', ACCOUNT],
    ['dscl', '+-create|-delete|-append|-passwd|-change|create|delete|append|passwd', ACCOUNT],
    ['sysadminctl', '-adduser|-deleteuser|-resetpasswordfor', ACCOUNT],
    ['dseditgroup', '+edit|create|delete', ACCOUNT],
    ['net', 'user|localgroup|group|share +/add|/delete|/del|/active*', ACCOUNT],
    ['net', 'user * * !/domain', ACCOUNT],
    ['ufw', 'enable|disable|reset|allow|deny|reject|delete|default|limit|insert|route|reload', FIREWALL],
    [
      'iptables ip6tables iptables-nft iptables-legacy ebtables',
      '-A|-D|-I|-R|-F|-X|-P|-N|--flush|--append|--delete|--insert|--policy',
      FIREWALL,
    ],
    ['iptables-restore ip6tables-restore', '', FIREWALL],
    ['nft', 'add|delete|flush|insert|replace|destroy', FIREWALL],
    ['nft', '-f !-c', FIREWALL],
    ['firewall-cmd', '--add-*|--remove-*|--set-*|--reload|--panic-on|--change-*', FIREWALL],
    ['pfctl', '-d|-e|-f|-F !-n', FIREWALL],
    ['csf', '-x|-e|-f|-r|-a|-d|--disable|--enable|--stop', FIREWALL],
    ['socketfilterfw', '--set*|--add|--remove|--unblockapp', FIREWALL],
    ['netsh', '... set|add|delete|reset', NETWORK],
    ['ip tc bridge', '* add|del|delete|set|flush|replace|change', NETWORK],
    ['ifconfig', '* down|up', NETWORK],
    ['route', 'add|del|delete|flush|change', NETWORK],
    ['nmcli', '* down|off|delete|modify|disconnect', NETWORK],
    ['ifdown', '', NETWORK],
    ['wg-quick tailscale', 'up|down', NETWORK],
    ['networksetup systemsetup scutil', '-set*|-remove*|--set', SETTINGS],
    ['crontab fcrontab incrontab', '!-l', SCHEDULE],
    ['at batch atrm', '!-l|-c', SCHEDULE],
    ['systemd-run', '--on-*', SCHEDULE],
    ['schtasks', '+/create|/delete|/change', SCHEDULE],
    ['shutdown reboot halt poweroff telinit restart-computer stop-computer kexec logoff', '', POWER],
    ['init', '0|1|6', POWER],
    ['osascript', '+*to*shut*down*|*events*to*restart*', POWER],
    ['loginctl', 'terminate-*|kill-*|enable-linger', SETTINGS],
    ['kill', '1 $', 'kills the first process, stopping the machine'],
    ['kill', '$ +-1 +-9|-kill|-term|-15', 'kills every process'],
    ['killall5', '', 'kills every process'],
    ['pmset', '!-g', SETTINGS],
    ['powercfg', '+/change|/setactive|/hibernate|-change|-setactive', SETTINGS],
    ['sysctl', '+*=*|-w|-p|--system', KERNEL],
    ['modprobe rmmod insmod kextload kextunload grub-install update-grub swapoff', '!-n|--show*', KERNEL],
    ['nvram', '+*=*|-d|-c', KERNEL],
    ['bcdedit efibootmgr', '+/set|/delete*|/default|-B|-o|-c', KERNEL],
    ['hostnamectl timedatectl localectl', 'set-*', SETTINGS],
    ['date', '--set', "sets the system's clock"],
    ['update-alternatives', '--set|--install|--remove*', SETTINGS],
    ['mount', '* * !-l', 'mounts a file system'],
    ['mount', '-a|-o', 'mounts a file system'],
    ['umount', '', 'unmounts a file system'],
    ['setenforce aa-disable aa-teardown set-executionpolicy', '!process', PROTECTION],
    ['csrutil fdesetup tmutil', 'disable|enable|clear', PROTECTION],
    ['spctl', '--master-disable|--global-disable|--disable|--add', PROTECTION],
    ['update-ca-certificates update-ca-trust', '', PROTECTION],
    ['mkcert', '-install|-uninstall', PROTECTION],
    ['caddy', 'trust|untrust', PROTECTION],
    ['dotnet', 'dev-certs --trust !--check', PROTECTION],
    ['tccutil', 'reset', PROTECTION],
    ['security', 'add-trusted-cert|delete-*|authorizationdb|set-keychain-password', 'changes the keychain'],
    ['certutil', '-addstore|-delstore', PROTECTION],
    ['manage-bde', '-off|-on', PROTECTION],
    ['defaults', 'write|delete /library/*|/system/*', SETTINGS],
    ['softwareupdate', '-i|--install', 'installs system updates'],
    ['reg', 'add|delete|import|restore|load', REGISTRY],
    ['regedit', '+/s', REGISTRY],
    ['set-itemproperty new-itemproperty remove-itemproperty set-item', '+hklm:*|hkcu:*|hkcr:*|registry::*', REGISTRY],
    ['setx', '+/m', SETTINGS],
    ['dism', '+/enable-feature|/disable-feature|/remove-*', SETTINGS],
    ['wevtutil', 'cl|clear-log', 'erases system logs'],
    ['journalctl', '--vacuum-*', 'erases system logs'],
    ['wsl', '--unregister', 'deletes a Linux distribution with all its files'],
    ['apt apt-get aptitude dnf yum zypper', 'remove|purge|autoremove|erase|dist-upgrade|full-upgrade !-s', PACKAGES],
    ['pacman', '-R', PACKAGES],
    ['dpkg', '-r|-P|--remove|--purge', PACKAGES],
    ['rpm', '-e|--erase !--test', PACKAGES],
    ['machinectl', 'poweroff|reboot|terminate|kill|remove', POWER],
    ['homectl', 'create|remove|passwd|update', ACCOUNT],
    ['semanage', '-a|-d|-m|--add|--delete|--modify', PROTECTION],
    ['auditctl', '-D|-e|-a|-w|-d', PROTECTION],
    ['auditpol', '+/set|/clear|/remove', PROTECTION],
    ['profiles', 'install|remove', SETTINGS],
    ['netplan', 'apply|try|set', NETWORK],
    ['resolvectl', 'dns|domain * *', NETWORK],
    ['ethtool', '-s|-K|-G|--change', NETWORK],
    ['swapon', '* !--show|-s', KERNEL],
  ],
  phrases: [
    ['enable disable flush reset', 'firewall', FIREWALL],
    ['install uninstall enable disable', 'service daemon', SERVICE],
  ],
  check: (call) => cmdletReason(call) ?? permissionReason(call) ?? fileReason(call),
};

/** Windows cmdlets that change one of these nouns. */
const CMDLET_NOUNS: [noun: RegExp, reason: string][] = [
  [/^(local|ad)(user|group|account|computer)/, ACCOUNT],
  [/^netfirewall/, FIREWALL],
  [/^(net(adapter|ipaddress|route)|dnsclientserver)/, NETWORK],
  [/^scheduled(task|job)$/, SCHEDULE],
  [/^(mppreference|bitlocker|psremoting)/, PROTECTION],
  [/^(windows(optionalfeature|feature|capability)|computer|eventlog|timezone|date|smbshare|appxpackage)$/, SETTINGS],
];

function cmdletReason({ program }: Call): string | undefined {
  if (!program.includes('-')) return undefined;
  const noun = /^(?:new|set|add|remove|enable|disable|register|unregister|rename|clear|install|uninstall)-(\w+)$/.exec(
    program,
  )?.[1];
  return noun === undefined ? undefined : CMDLET_NOUNS.find(([pattern]) => pattern.test(noun))?.[1];
}

function permissionReason(call: Call): string | undefined {
  if (call.program !== 'chmod') return undefined;
  const [mode = ''] = operandsOf(call.args);
  if (/^[2467][0-7]{3}$|\+[rwx]{0,3}s/.test(mode)) return "lets a program run with its owner's rights";
  const exposed = accessesOf(call)
    .slice(1)
    .some(({ path, deep }) => deep && !isDisposable(path, call.places));
  return exposed && /^0?(777|666|000)$|^[ao]\+r?w/.test(mode)
    ? "opens or locks a whole folder's permissions"
    : undefined;
}

const SYSTEM_FOLDERS =
  /^(\/private)?\/(etc|usr|bin|sbin|lib(32|64)?|boot|var|opt|srv|root|sys|proc|system|library|applications|c\/(windows|program files[^/]*|programdata))(\/|$)/i;
/** Files in the home folder that grant access or start programs. */
const LOGIN_FILES =
  /\/(\.ssh\/(authorized_keys|id_[^/.]+$)|library\/launchagents\/|\.config\/(autostart|systemd)\/|start menu\/programs\/startup\/)/i;

function fileReason(call: Call): string | undefined {
  const { places, program, args } = call;
  // Without flags these only list a file's permissions.
  if (listed('icacls attrib', program) && args.length < 2) return undefined;
  const accesses = accessesOf(call).slice(listed('chmod chown chgrp', program) ? 1 : 0);
  const isSystemChange = ({ mode, path, deep }: Access): boolean => {
    if (!listed('write alter delete', mode)) return false;
    if (mode === 'alter' && deep && (isWithin(places.home, path) || path === '/*')) return true;
    if (LOGIN_FILES.test(path)) return mode !== 'alter' || program === 'mv';
    return (
      SYSTEM_FOLDERS.test(path) &&
      !isPersonal(path, places) &&
      !isTemporary(`${path}/x`, places) &&
      !path.startsWith('/proc/self/fd')
    );
  };
  const changed = accesses.findLast(isSystemChange);
  return changed && `changes the system's ${shownPath(changed.path, places)}`;
}
