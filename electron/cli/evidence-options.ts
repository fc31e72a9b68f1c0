import { type Command, Option } from 'commander';
import { type RecordingLevel, recordingLevelSchema } from '#shared/runs/evidence';

/** Each comes from the settings unless given. */
export interface EvidenceOptions {
  recording?: RecordingLevel;
  video?: boolean;
}

export const withEvidenceOptions = (command: Command): Command =>
  command
    .addOption(
      new Option(
        '--recording <level>',
        'keep no screens, those of each step, or those within skills too',
      ).choices(recordingLevelSchema.options),
    )
    .option('--video', 'film the run, up to the first secret or password')
    .option('--no-video', 'do not film it, whatever the settings say');
