import { type Command, Option } from 'commander';
import { type RecordingLevel, recordingLevelSchema } from '#shared/runs/evidence';

/** Each comes from the settings by default. */
export interface EvidenceOptions {
  recording?: RecordingLevel;
  video?: boolean;
}

export const withEvidenceOptions = (command: Command): Command =>
  command
    .addOption(
      new Option(
        '--recording <level>',
        'save no screens, the screens of each step, or also those within skills',
      ).choices(recordingLevelSchema.options),
    )
    .option('--video', 'record a video of the run, until the first secret or password')
    .option('--no-video', 'record no video, whatever the settings say');
