# Puts the bin folder beside this script on the user's PATH, or takes it off.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'

$folder = Join-Path $PSScriptRoot 'bin'
# Through the registry, because [Environment] would write other entries back with their %VARIABLES% expanded.
$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
$entries = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';'
if ($Remove -and $entries -notcontains $folder) { exit }
$entries = @($entries | Where-Object { $_ -and $_ -ne $folder })
if (-not $Remove) { $entries += $folder }
$key.SetValue('Path', ($entries -join ';'), 'ExpandString')

# Clearing a variable that is not there makes .NET tell Explorer, so that new terminals get the new PATH.
[Environment]::SetEnvironmentVariable('TAPWARDEN_PATH_CHANGED', [NullString]::Value, 'User')
