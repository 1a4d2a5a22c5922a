-- Leave a connection nothing but the mart that it has attached.
-- Without disabled_filesystems, DETACH and then COPY TO could overwrite the mart.
set autoinstall_known_extensions = false;
set autoload_known_extensions = false;
set python_enable_replacements = false;
set temp_directory = '';
set enable_external_access = false;
set disabled_filesystems = 'LocalFileSystem';
set lock_configuration = true
