import { runDoctor as examine } from '../../core/doctor/doctor';
import { formatReport } from '../../core/doctor/report';
import type { Services } from '../services';

export async function runDoctor({ link, doctorOutput }: Services): Promise<void> {
  doctorOutput.replace('Checking each link from the agents to the phone…\n');
  doctorOutput.show();
  doctorOutput.replace(`${formatReport(await examine(link.machine))}\n`);
}
