import { runDoctor as examine } from '../../core/doctor/doctor';
import { formatReport } from '../../core/doctor/report';
import type { Services } from '../services';
import { withPaletteCures } from './palette-cures';

export async function runDoctor({ link, doctorOutput }: Services): Promise<void> {
  doctorOutput.replace('Checking each link from the agents to the phone…\n');
  doctorOutput.show();
  const report = `${formatReport(await examine(link.machine))}\n`;
  doctorOutput.replace(withPaletteCures(report));
}
