import { pathToFileURL } from 'node:url';
import { type Banner, bannerDelivery, iconFile, linkOf, type ShownBanner } from './banner';
import { runPowerShell } from './powershell';
import type { Programs } from './programs';

export const FIND_POWERSHELL =
  'Toasts need Windows PowerShell. In WSL, turn on interop and appendWindowsPath in /etc/wsl.conf, then run taskbell setup.';

/** PowerShell's own app id needs no registration. */
const PRELUDE = String.raw`
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]`;

const SHOW = `${PRELUDE}
$xml = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]::new()
$xml.LoadXml('<toast><visual><binding template="ToastGeneric"><text/><text/></binding></visual><audio/></toast>')
$texts = $xml.GetElementsByTagName('text')
$texts.Item(0).InnerText = $env:TASKBELL_TITLE
$texts.Item(1).InnerText = $env:TASKBELL_BODY
if (-not $env:TASKBELL_SOUND) { $xml.SelectSingleNode('//audio').SetAttribute('silent', 'true') }
if ($env:TASKBELL_LASTING) { $xml.DocumentElement.SetAttribute('duration', 'long') }
if ($env:TASKBELL_LINK) {
  $xml.DocumentElement.SetAttribute('activationType', 'protocol')
  $xml.DocumentElement.SetAttribute('launch', $env:TASKBELL_LINK)
}
if ($env:TASKBELL_ICON) {
  $image = $xml.CreateElement('image')
  $image.SetAttribute('placement', 'appLogoOverride')
  $image.SetAttribute('src', $env:TASKBELL_ICON)
  $null = $xml.SelectSingleNode('//binding').AppendChild($image)
}
$toast = [Windows.UI.Notifications.ToastNotification]::new($xml)
$toast.Tag = $env:TASKBELL_TAG
$toast.Group = 'taskbell'
$toasts::CreateToastNotifier($app).Show($toast)`;

const REMOVE = `${PRELUDE}
$toasts::History.Remove($env:TASKBELL_TAG, 'taskbell', $app)`;

export function showWindowsBanner(programs: Programs, banner: Banner): ShownBanner {
  // A toast cannot load a picture from inside WSL.
  const icon = process.platform === 'win32' ? iconFile() : undefined;
  const tag = { TASKBELL_TAG: banner.id };
  const shown = linkOf(banner).then((link) =>
    runPowerShell(programs, SHOW, {
      ...tag,
      TASKBELL_TITLE: banner.title,
      TASKBELL_BODY: banner.body,
      TASKBELL_SOUND: banner.sound ? '1' : '',
      TASKBELL_LASTING: banner.lasting ? '1' : '',
      TASKBELL_LINK: link ?? '',
      TASKBELL_ICON: icon ? pathToFileURL(icon).href : '',
    }),
  );
  return {
    delivery: shown.then((ran) => bannerDelivery(ran, 'a Windows toast', FIND_POWERSHELL)),
    withdraw: () => void shown.then((ran) => (ran.ok ? runPowerShell(programs, REMOVE, tag) : ran)),
  };
}
