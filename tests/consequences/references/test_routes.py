import pytest
from repos import MANIFEST

APP = """
from fastapi import FastAPI

app = FastAPI()

@app.get("/healthz")
def health(): ...

@app.get("/api/orders/{order_id}")
def order(order_id: int): ...

@app.get("/{rest:path}")
def single_page_app(rest: str): ...
"""
MOVED = APP.replace("/healthz", "/health/live").replace("/api/orders", "/v2/purchases")


def files_listed(repo, **options):
    return {place.rpartition(":")[0] for places in repo.listed(**options).values() for place in places}


def move_routes(repo, files):
    repo.change(MANIFEST | {"acme/main.py": APP} | files, {"acme/main.py": MOVED})


def test_each_way_to_ask_for_a_route_is_listed(repo):
    files = {
        "web/template.ts": "fetch(`/api/orders/${id}?full=1`);",
        "web/base.ts": "fetch(`${import.meta.env.VITE_API_URL}/api/orders/${order.id}`);",
        "web/added.js": "axios.get(BASE_URL + '/api/orders/' + id);",
        "web/instance.ts": "export const one = (id) => api.get<Order>(`/orders/${id}`);",
        "web/form.html": '<a hx-get="/api/orders/{{ order.id }}">',
        "web/vite.config.ts": "export default { server: { proxy: { '/api': 'http://localhost:8000' } } }",
        "tools/poll.py": 'requests.get(f"{base_url}/api/orders/{number}")',
        "tools/poll.go": 'http.Get(fmt.Sprintf("%s/api/orders/%d", baseURL, id))',
        "tests/test_orders.py": 'def test_one(client):\n    client.get(\n        "/api/orders/7"\n    )',
        "tests/test_table.py": 'CASES = [\n    ("/healthz", 200),\n]',
        "deploy/pod.yaml": "livenessProbe:\n  httpGet:\n    path: /healthz",
        "deploy/ingress.yaml": "rules:\n- http:\n    paths:\n    - path: /api",
        "deploy/main.tf": 'health_check {\n  path = "/healthz"\n}',
        "deploy/nginx.conf": "location /api/ {\n  proxy_pass http://app:8000;\n}",
        "deploy/Caddyfile": "reverse_proxy /api/* app:8000",
        "compose.yaml": "services:\n  app:\n    labels:\n    - rule=PathPrefix(`/api`)",
        "fly.toml": '[[http_service.checks]]\npath = "/healthz"',
        "Dockerfile": "HEALTHCHECK CMD curl -f http://localhost:${PORT}/healthz",
        "scripts/smoke.sh": 'curl "$BASE_URL/healthz"',
        "openapi.yaml": "openapi: 3.1.0\npaths:\n  /api/orders/{id}:\n    get: {}",
        "docs/relative.md": "### GET /orders/{id}",
        "docs/api.md": "| `GET` | `/api/orders/:id` |",
        "README.md": "```\ncurl localhost:8000/api/orders/42\n```",
    }
    move_routes(repo, files)
    assert files_listed(repo) == files_listed(repo, base="HEAD~1") == set(files)


def test_other_paths_are_not_listed(repo):
    files = {
        "tools/theirs.py": 'requests.get("https://status.vendor.io/healthz")',
        "tools/constant.py": 'BASE = "https://vendor.io"\nrequests.get(f"{BASE}/api/orders/1")',
        "tools/named.ts": "fetch(`${STRIPE_URL}/api/orders/${id}`);",
        "tools/files.py": 'open("/healthz")\nopen(f"{base_dir}/api/orders/1")',
        "tools/never.ts": "fetch('/api/invoices'); fetch('/health/live');",
        "examples/toy.py": '@app.get("/healthz")\ndef f(): ...\n\nclient.get("/healthz")',
        "docs/toy.md": "```js\napp.get('/healthz', (req, res) => {})\n```\n\nAsk `GET /healthz`.",
        "docs/links.md": "[Orders](/api/orders/1)",
        "compose.yaml": """
            services:
              app: {build: .}
              search:
                image: vendor/search
                healthcheck: {test: "curl http://localhost:7700/healthz"}
        """,
    }
    move_routes(repo, files)
    assert repo.listed() == {}
    assert repo.reasons()["tools/named.ts:1"] == "namesake"


def test_the_new_path_is_offered(repo):
    move_routes(repo, {"README.md": "Ask `GET /healthz`."})
    assert [(loop.subject, loop.replacement) for loop in repo.scan().loops] == [("/healthz", "/health/live")]


# Each serves `/shop/orders/7`.
FRAMEWORKS = {
    "fastapi": {
        "acme/config.py": 'class Settings:\n    PREFIX: str = "/shop"',
        "acme/main.py": """
            from .api import orders
            app = FastAPI()
            app.include_router(orders.router, prefix=settings.PREFIX)
        """,
        "acme/api/orders.py": 'router = APIRouter(prefix="/orders")\n@router.get("/{id}")\ndef one(id): ...',
    },
    "flask": {
        "acme/app.py": """
            def create_app():
                app = Flask(__name__)
                from acme.sales import bp as views
                app.register_blueprint(views, url_prefix="/shop")
        """,
        "acme/sales/__init__.py": 'bp = Blueprint("views", __name__, url_prefix="/unused")',
        "acme/sales/views.py": """
            from acme.sales import bp
            @bp.route("/orders/<int:id>", methods=["GET", "POST"])
            def one(id): ...
        """,
    },
    "django": {
        "acme/urls.py": 'urlpatterns = [path("shop/", include("acme.sales.urls"))]',
        "acme/sales/urls.py": 'urlpatterns = [re_path(r"^orders/(?P<pk>[^/]+)/$", views.one)]',
    },
    "rest framework": {
        "acme/urls.py": """
            router = routers.DefaultRouter()
            router.register(r"orders", OrderViewSet)
            urlpatterns = [path("shop/", include(router.urls))]
        """
    },
    "starlette": {
        "acme/app.py": 'app = Starlette(routes=[Mount("/shop", routes=[Route("/orders/{id}", f)])])'
    },
    "aiohttp": {
        "acme/app.py": """
            app = web.Application()
            sales = web.Application()
            sales.router.add_get("/orders/{id}", one)
            app.add_subapp("/shop", sales)
        """
    },
    "litestar": {
        "acme/app.py": """
            class Orders(Controller):
                path = "/shop/orders"

                @get("/{id:int}")
                async def one(self, id: int): ...
        """
    },
    "express": {
        "src/app.js": """
            const sales = require('./routes/sales');
            const app = express();
            app.use('/shop', auth, sales);
            app.get('*', (req, res) => res.sendFile(index));
        """,
        "src/routes/sales.js": "const router = express.Router();\nrouter.route('/orders/:id').get(one);",
    },
    "koa": {"src/app.js": "const router = new Router({ prefix: '/shop' });\nrouter.get('/orders/:id', one);"},
    "fastify": {
        "src/app.ts": "import sales from './sales.js';\napp.register(sales, { prefix: '/shop' });",
        "src/sales.ts": """
            export default async function (fastify) {
              fastify.route({ method: 'GET', url: '/orders/:id', handler: one });
            }
        """,
    },
    "hono": {
        "src/app.ts": """
            const sales = new Hono().get('/orders/:id', one);
            const app = new Hono();
            app.route('/shop', sales);
        """
    },
    "nest": {
        "src/main.ts": "app.setGlobalPrefix('shop');",
        "src/orders.ts": "@Controller('orders')\nexport class Orders {\n  @Get(':id')\n  one() {}\n}",
    },
    "next": {"app/(site)/shop/orders/[id]/route.ts": "export async function GET() {}"},
    "net/http": {"main.go": 'func main() {\n\thttp.HandleFunc("GET /shop/orders/{id}", one)\n}'},
    "chi": {
        "main.go": """
            func main() {
                r := chi.NewRouter()
                r.Mount("/shop", sales())
            }
            func sales() http.Handler {
                r := chi.NewRouter()
                r.Route("/orders", func(r chi.Router) {
                    r.With(auth).Get("/{id}", one)
                })
                return r
            }
        """
    },
    "gin": {
        "main.go": """
            package main
            import "example.com/acme/sales"
            func main() {
                r := gin.Default()
                group := r.Group("/shop")
                sales.Register(group)
            }
        """,
        "sales/routes.go": 'func Register(rg *gin.RouterGroup) {\n\trg.GET("/orders/:id", one)\n}',
    },
    "gorilla": {
        "main.go": """
            func main() {
                s := mux.NewRouter().PathPrefix("/shop").Subrouter()
                s.HandleFunc("/orders/{id:[0-9]+}", one).Methods("GET")
            }
        """
    },
    "axum": {
        "src/main.rs": """
            fn app() -> Router {
                Router::new().nest("/shop", sales::router())
            }
        """,
        "src/sales.rs": 'pub fn router() -> Router {\n    Router::new().route("/orders/{id}", get(one))\n}',
    },
    "spring": {
        "src/main/java/Orders.java": """
            @RequestMapping("/shop/orders")
            public class Orders {
                @GetMapping(value = "/{id}")
                Order one() {}
            }
        """
    },
    "rails": {"config/routes.rb": "routes.draw do\n  namespace :shop do\n    resources :orders\n  end\nend"},
    "laravel": {
        "routes/web.php": """
            Route::prefix('shop')->group(function () {
                Route::get('orders/{id}', [Orders::class, 'one']);
            });
        """
    },
    "asp.net": {
        "Orders.cs": """
            [Route("shop/[controller]")]
            public class OrdersController {
                [HttpGet("{id}")]
                public Order One(int id) {}
            }
        """
    },
}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_changed_prefix_breaks_the_routes_under_it(repo, framework):
    before = FRAMEWORKS[framework]
    after = dict.fromkeys(before) | {
        path.replace("shop", "store"): text.replace("shop", "store") for path, text in before.items()
    }
    readme = "GET /shop/orders/7\n\nGET /store/orders/7\n\nGET /shop/never/7\n"
    repo.change(MANIFEST | before | {"README.md": readme}, after)
    assert list(repo.listed().values()) == [["README.md:1"]]


def test_a_route_that_moves_to_a_mounted_router_keeps_its_path(repo):
    before = "const app = express();\napp.get('/api/orders', list);\n"
    after = {
        "src/app.js": "const app = express();\nmountAll(app);\n",
        "src/orders.js": "const router = Router();\nrouter.get('/orders', list);\n",
    }
    repo.change({"src/app.js": before, "README.md": "GET /api/orders"}, after)
    assert repo.listed() == {}


def test_a_new_prefix_breaks_the_routes_under_it(repo):
    app = "from acme import users\napp = FastAPI()\napp.include_router(users.router)\n"
    before = {
        "acme/main.py": app,
        "acme/users.py": 'router = APIRouter()\n@router.get("/users")\ndef every(): ...',
        "acme/notes.py": "# See GET /users in the router.",
        "tests/test_users.py": 'client.get("/users")',
    }
    repo.change(MANIFEST | before, {"acme/main.py": app.replace(".router", '.router, prefix="/v1"')})
    assert repo.listed() == {"/users": ["tests/test_users.py:1"]}


def test_neither_another_method_nor_an_id_nor_a_client_keeps_a_route(repo):
    kept = "const app = express();\napp.get('/orders/:id', one);\n"
    before = {
        "src/app.js": kept + "app.delete('/orders/:id', drop);\napp.post('/orders/export', all);\n",
        "src/client.js": "api.post('/orders/export', body);\nfetch(`/orders/${id}`, { method: 'DELETE' });",
        "README.md": "GET /orders/7\n\nDELETE /orders/7\n\nSee `/orders/export`.",
    }
    repo.change(before, {"src/app.js": kept})
    assert repo.listed() == {
        "/orders/:id": ["src/client.js:2", "README.md:3"],
        "/orders/export": ["src/client.js:1", "README.md:5"],
    }


def test_the_cause_is_found_in_a_long_history(repo):
    filler = {f"acme/m{number}.py": "a = 1\n" for number in range(45)}
    move_routes(repo, filler | {"README.md": "Ask `GET /healthz`."})
    repo.commit(dict.fromkeys(filler, "a = 2\n"))
    assert repo.listed() == {"/healthz": ["README.md:1"]}
