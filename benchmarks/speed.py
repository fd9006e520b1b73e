"""Times self-play, training, forecasting and LLM games. `multimind bench` times the planner."""

import json
import multiprocessing
import os
import random
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from multimind.arena import Table, play_games, self_play
from multimind.corpora import Notes, corpus_folder, read_games
from multimind.fitting import train_agent
from multimind.fitting.opponents import Setting
from multimind.llm import Client, example
from multimind.players.planning import one_thread
from multimind.predict import predict
from multimind.reasoner import Foresight


class SlowServer(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = example(request["response_format"]["json_schema"]["schema"], random.Random())
        body = json.dumps({"choices": [{"message": {"content": json.dumps(answer)}}]}).encode()
        time.sleep(0.1)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


def serve(ports: "multiprocessing.Queue[int]") -> None:
    ThreadingHTTPServer.request_queue_size = 64
    server = ThreadingHTTPServer(("127.0.0.1", 0), SlowServer)
    ports.put(server.server_port)
    server.serve_forever()


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def forecast_people(times: int) -> None:
    for _ in range(times):
        for game in read_games(corpus_folder("werewolf-among-us"), Notes()):
            predict(game)


def llm_games(games: int, workers: int) -> None:
    table = Table(["react", "belief", "llm-instructed", "belief", "multimind-llm"])
    with Client("any") as llm:
        list(play_games(table, games, workers=workers, llm=llm, progress=False))


if __name__ == "__main__":
    for workers in (1, 2):
        pace = 5300 / seconds(self_play, 5300, workers=workers, progress=False)
        print(f"self-play, {workers} workers: {pace:.0f} games a second")
    for seats in (5, 7):
        model, options = Foresight(layers=2, night=True), {"tables": {Setting(seats): 1}}
        with one_thread():
            train_agent(model, 20_000, progress=False, **options)  # which fills its caches
            pace = 10_000 / seconds(train_agent, model, 10_000, seed=1, progress=False, **options)
        print(f"training at the fast table, {seats} seats, one thread: {pace:.0f} games a second")
    for times in (1, 10) if corpus_folder("werewolf-among-us").is_dir() else ():
        print(
            f"people's games, read and forecast x{times}: {seconds(forecast_people, times):.1f} s"
        )
    ports: "multiprocessing.Queue[int]" = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=[ports], daemon=True).start()
    os.environ.update(OPENAI_BASE_URL=f"http://127.0.0.1:{ports.get()}", OPENAI_API_KEY="")
    llm_games(1, 1)  # so that neither case pays for imports
    gain = seconds(llm_games, 8, 1) / seconds(llm_games, 8, 8)
    print(f"LLM games at 100 ms a call: 8 at once give {gain:.1f} times the throughput of one")
