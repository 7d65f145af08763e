"""A Dask worker that dies between finishing a match and handing over its answer."""

import pytest

from arena.runner import cluster

distributed = pytest.importorskip("distributed")


@pytest.mark.slow
def test_waiting_does_not_hang_and_the_answer_comes_from_the_next_worker(monkeypatch):
    monkeypatch.setattr(cluster, "_FETCH_SECONDS", 1)
    settings = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, **settings) as workers:
        executor = cluster.Cluster(workers.scheduler_address)
        try:
            future = executor._client.submit(list, "a", pure=False)
            future.exception()  # waits for its end
            executor._running[future] = "task"
            executor._done.put(future)
            workers.sync(workers.workers.pop(0).close)
            assert executor.wait(1) == []
            workers.worker_spec.clear()
            workers.scale(1)
            assert next(filter(None, (executor.wait(1) for _ in range(60)))) == [("task", ["a"])]
        finally:
            executor.close()
