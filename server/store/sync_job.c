#include "server/store/sync_job.h"

#include "server/store/folder.h"

// The order matters. A note that outlived the recording which it names would lose the whole room.
void fo_run_sync_job(fo_sync_job *job) {
    job->error.code = FO_OK;
    job->is_file_synced = job->file >= 0 && fo_disk_sync(job->file, &job->error);
    if (job->is_file_synced && job->path) {
        fo_disk_sync_folder_of(job->path);
    }
    if (job->removes_note) {
        fo_file_path path = fo_note_path(job->folder, job->room);
        if (fo_disk_remove(path.text) && job->syncs) {
            fo_disk_sync_folder_of(path.text);
        }
    } else if (job->note.size > 0 && job->error.code == FO_OK &&
               (job->syncs ? fo_disk_write_private_synced
                           : fo_disk_write_private)(fo_note_path(job->folder, job->room).text,
                                                    job->note.bytes, job->note.size, &job->error)) {
        fo_buffer_free(&job->note);
    }
}
