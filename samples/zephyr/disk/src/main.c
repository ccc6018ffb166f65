/* SPDX-License-Identifier: Apache-2.0 */

/* A file on the encrypted disk gains a line at every boot. */

#include <string.h>

#include <zephyr/fs/fs.h>
#include <zephyr/fs/littlefs.h>
#include <zephyr/kernel.h>
#include <zephyr/storage/disk_access.h>

#define NAME        "Patient 17"
#define SECTOR_SIZE DT_PROP(DT_NODELABEL(flash_disk), sector_size)

FS_LITTLEFS_DECLARE_DEFAULT_CONFIG(littlefs);

static struct fs_mount_t mount = {
	.type = FS_LITTLEFS,
	.fs_data = &littlefs,
	.storage_dev = "secret",
	.mnt_point = "/secret",
	.flags = FS_MOUNT_FLAG_USE_DISK_ACCESS,
};

/* Prints the file, and adds a line. */
static int add_visit(struct fs_file_t *file)
{
	unsigned int visits = 0;
	char text[32];
	ssize_t length;

	while ((length = fs_read(file, text, sizeof(text))) > 0) {
		for (ssize_t i = 0; i < length; i++) {
			printk("%c", text[i]);
			visits += text[i] == '\n';
		}
	}
	if (length == 0) {
		length = fs_write(file, text,
				  snprintk(text, sizeof(text), NAME ", visit %u\n", visits + 1));
	}
	if (length < 0) {
		return length;
	}
	printk("%s", text);
	return 0;
}

/* Searches the disk underneath, as a thief of the flash would. */
static int count_in_flash(void)
{
	static uint8_t sector[SECTOR_SIZE];
	int found = 0;

	for (uint32_t number = 0; disk_access_read("flash", sector, number, 1) == 0; number++) {
		for (size_t at = 0; at + strlen(NAME) <= sizeof(sector); at++) {
			found += sector[at] == NAME[0] &&
				 memcmp(sector + at, NAME, strlen(NAME)) == 0;
		}
	}
	return found;
}

int main(void)
{
	struct fs_file_t file;
	int error = fs_mount(&mount);

	fs_file_t_init(&file);
	if (error == 0) {
		error = fs_open(&file, "/secret/visits.txt", FS_O_CREATE | FS_O_RDWR);
	}
	if (error == 0) {
		error = add_visit(&file);

		int closed = fs_close(&file);

		error = error != 0 ? error : closed;
	}
	if (error != 0) {
		printk("The disk failed: %d\n", error);
		return 1;
	}
	printk("The flash shows the name %d times\n", count_in_flash());
	return fs_unmount(&mount);
}
