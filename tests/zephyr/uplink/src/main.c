/* SPDX-License-Identifier: Apache-2.0 */

/* The uplink in the background of an application that never polls it. */

#include <zephyr/kernel.h>
#include <zephyr/net/net_event.h>
#include <zephyr/net/net_mgmt.h>

#include <fulmine/l1.h>
#include <fulmine/port/board.h>
#include <fulmine/uplink.h>

#define FRAMES 30

#define REQUIRE(condition)                                                                         \
	do {                                                                                       \
		if (!(condition)) {                                                                \
			printk("line %d: not %s\n", __LINE__, #condition);                         \
			k_panic();                                                                 \
		}                                                                                  \
	} while (false)

/* Cooperative, above the uplink's, the same, and below. */
static const int priorities[] = {-2, 0, 1, 2};

static K_THREAD_STACK_ARRAY_DEFINE(stacks, ARRAY_SIZE(priorities), 2048);
static struct k_thread senders[ARRAY_SIZE(priorities)];
static K_SEM_DEFINE(commanded, 0, 1);
static unsigned int interface_downs;

static void count_down(uint64_t event, struct net_if *iface, void *info, size_t length, void *data)
{
	interface_downs++;
}

NET_MGMT_REGISTER_EVENT_HANDLER(downs, NET_EVENT_IF_DOWN, count_down, NULL);

static void echo(uint8_t kind, const uint8_t *body, size_t length, void *context)
{
	REQUIRE(fulmine_uplink_send(FULMINE_KIND_OPAQUE, body, length) == 0);
	k_sem_give(&commanded);
}

/* Each payload is the sender, its count, and zeros. Together they fill the outbox many times. */
static void send_all(void *sender, void *unused1, void *unused2)
{
	static const uint8_t zeros[100 * FRAMES];

	for (uint8_t i = 0; i < FRAMES; i++) {
		const uint8_t head[] = {POINTER_TO_UINT(sender), i};
		const struct fulmine_piece pieces[] = {{head, sizeof(head)}, {zeros, 100 * i}};

		REQUIRE(fulmine_uplink_sendv(FULMINE_KIND_OPAQUE, pieces, ARRAY_SIZE(pieces)) == 0);
	}
}

static void send_from_threads_with_l1_full(void)
{
	void *all = fulmine_l1_alloc(fulmine_l1_available());

	for (size_t i = 0; i < ARRAY_SIZE(senders); i++) {
		k_thread_create(&senders[i], stacks[i], K_THREAD_STACK_SIZEOF(stacks[i]), send_all,
				UINT_TO_POINTER(i), NULL, NULL, priorities[i], 0, K_NO_WAIT);
	}
	ARRAY_FOR_EACH_PTR(senders, sender)
	{
		k_thread_join(sender, K_FOREVER);
	}
	REQUIRE(fulmine_uplink_flush(FULMINE_UPLINK_FOREVER) == 0);
	fulmine_l1_free(all);
}

static uint64_t energy_of_sleep_pj(void)
{
	uint64_t before = fulmine_board_cost().energy_pj;

	k_sleep(K_SECONDS(100));
	return fulmine_board_cost().energy_pj - before;
}

/* A busy host can make the node reconnect, and a handshake is no part of sleep. */
static uint64_t energy_of_connected_sleep_pj(void)
{
	uint32_t connections;
	uint64_t energy_pj;
	int tries = 0;

	do {
		connections = fulmine_uplink_get_counters().connections;
		energy_pj = energy_of_sleep_pj();
	} while (fulmine_uplink_get_counters().connections != connections && ++tries < 3);
	return energy_pj;
}

int main(void)
{
	static const struct fulmine_uplink_config config = {.outbox_bytes = 8192,
							    .on_command = echo};
	uint64_t unconnected_pj = energy_of_sleep_pj();

	/* It is closed in the middle of its handshake. */
	REQUIRE(fulmine_uplink_init(&config) == 0);
	REQUIRE(fulmine_uplink_close(100) == -ETIMEDOUT);
	REQUIRE(fulmine_uplink_init(&config) == 0);
	k_sem_take(&commanded, K_FOREVER);

	send_from_threads_with_l1_full();

	REQUIRE(fulmine_uplink_send(FULMINE_KIND_OPAQUE, "asleep", 6) == 0);

	uint64_t connected_pj = energy_of_connected_sleep_pj();
	struct fulmine_uplink_counters counters = fulmine_uplink_get_counters();

	printk("100 s of sleep: %llu uJ connected, %llu uJ unconnected\n", connected_pj / 1000000,
	       unconnected_pj / 1000000);
	REQUIRE(counters.pending == 0 && counters.lost == 0);
	REQUIRE(connected_pj < unconnected_pj + unconnected_pj / 10);
	REQUIRE(fulmine_uplink_close(0) == 0);
	k_sleep(K_SECONDS(1));
	REQUIRE(interface_downs == 0);
	return 0;
}
